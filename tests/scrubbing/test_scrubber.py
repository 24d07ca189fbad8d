import ast
import html
import json
import random
import re
import string
from urllib.parse import quote

import numpy as np
import pytest

from driving import ROOT
from opconform.backends.table import BACKENDS
from opconform.formats.reproducer.literals import array_literal
from opconform.scrubbing.scrubber import Scrubber

PATHS = {
    'File "/opt/v/lib/site-packages/torch/x.py", line 3': 'File "torch/x.py", line 3',
    "in /tmp/torchinductor_bob/ab/c.cpp:3": "in PATH/c.cpp:3",
    "cwd=/home/bob.smith, ~/x/y and file:///Users/bob": "cwd=PATH, PATH and PATH",
    "g++ -I/home/bob/inc -isystem/srv/bob/x -Wl,-rpath,/srv/bob/lib --x=/srv/bob/a.o": (
        "g++ -IPATH -isystemPATH -Wl,-rpath,PATH --x=PATH/a.o"
    ),
    "no file '/srv/bob jones/my model.onnx' here": "no file 'PATH/my model.onnx' here",
    "in '/srv/work of bob jones'.": "in 'PATH'.",
    "ran '/usr/bin/cc -I/srv/bob/inc a.c'": "ran 'PATH/cc -IPATH a.c'",
    "see /home/bob jones/My Big Plan/k.cc:7 for inf/nan.": "see PATH/k.cc:7 for inf/nan.",
    "in /Users/Bob Jones.": "in PATH.",
    "/srv/bob/cache failed at tflite/range.cc:50": "PATH failed at tflite/range.cc:50",
    "/home/o'bob/plan (old)/a[1]/k.cc: no": "PATH/k.cc: no",
    r"C:\Program Files (x86)\Bob Jones\k.dll is gone": "PATH/k.dll is gone",
    r"\\bobs-pc\share\k.dll, D:/bob/k.dll": "PATH/k.dll, PATH/k.dll",
    "bob@bobs-pc:/srv/k.so, file://bobs-pc/srv/k.so, ~bob/k.so": "PATH/k.so, PATH/k.so, PATH/k.so",
    "/scratch/bob.jones and /home/bob/bob_model.onnx": "PATH and PATH/NAME_model.onnx",
    "/srv/a/team/bob.jones": "PATH",
    "../../bob/k.cc, build/home/bob/k.cc": "PATH/k.cc, buildPATH/k.cc",
    r"b'error\n/srv/bob/k.cc\n'": r"b'error\nPATH/k.cc\n'",
    "\x1b[1m/srv/bob/k.cc:3": "\x1b[1mPATH/k.cc:3",
    "torchinductor_bob/ab/c.cpp": "torchinductor_USER/ab/c.cpp",
    "https://x.org/open?file=%2Fhome%2Fbob%2Fk.cc": "https://x.org/open?file=PATH/k.cc",
}
CREDENTIALS = {
    "GET https://bob:p@ss/w#rd?@pypi.corp/ failed": "GET https://***@pypi.corp/ failed",
    "https://bob:two words@pypi.corp/": "https://***@pypi.corp/",
    "https://bob:tw@ words@pypi.corp/": "https://***@pypi.corp/",
    "the token 0123456789abcdef expired": "the token *** expired",
    "https://bob:cut-of": "https://***",
    "bob:pw@pypi.corp/simple, tok3n@pypi.corp/x": "***@pypi.corp/simple, ***@pypi.corp/x",
    "https://x.org/a?page=2&token=abc&sig=a%2Fb": "https://x.org/a?page=2&token=***&sig=***",
    "Authorization: Bearer abc.def, refused": "Authorization: Bearer ***, refused",
    "{'Authorization': 'Basic Ym9i', 'n': 3}": "{'Authorization': 'Basic ***', 'n': 3}",
    "connect(password='a b', api_key=abc, n=3)": "connect(password='***', api_key=***, n=3)",
    "get(auth=('bob', 'pw'))": "get(auth=***)",
    "curl -u bob:pw --token abc -v": "curl -u *** --token *** -v",
    f"refused hf_{'aB3' * 11}.": "refused ***.",
    "-----BEGIN PRIVATE KEY-----\nMII\n-----END": "-----BEGIN PRIVATE KEY-----***-----END",
}
HARMLESS = [
    "https://onnx.ai/onnx/operators (a)/b/c 1/2/3",
    "https://github.com/a/b@v1/home/x.py?q=GatherND&dtype=int64#L3 http://x.org:8080/a/b",
    "x/y is inf/nan for the shape [2, 3] / 4, and a // b, x @ w, ~mask, 100%25",
    "../aten/src/ATen/native/Pool.h:12 tensorflow/core/data/x.cc //tensorflow/core:lib",
    "on /job:localhost/replica:0/task:0/device:CPU:0 in {{node model/dense/MatMul}}",
    "running Conv node. Name:'/layer1/layer1.0/conv1/Conv' Status",
    "/proc/self/status /dev/nvidia0",
    "torch:compile@device=cuda:0 onnxruntime@opset=13",
    "key=[2, 3], num_tokens=5, ov::pass::Manager, unexpected token: foo, token == 3",
]

SECRET_FORMS = [
    "https://bob:{odd}@pypi.corp/simple",
    "postgres://{word}:{odd}@db:5432/x",
    "git+https://{word}@git.corp/a.git",
    "bob:{odd}@pypi.corp/simple",
    "https://x.org/a?b=1&access_token={word}&c=2",
    "https://x.org/a?X-Amz-Signature={word}",
    "Authorization: Bearer {word}",
    '{{"client_secret": "{word} {word}"}}',
    "DB_PASSWORD={word}",
    "--api-key {word}",
]
PATH_FORMS = [
    "/home/{word}/{word}/k.cc:7",
    "-I/{word}/{word}",
    "--out=/mnt/{word}/k.o",
    "'/srv/{word} {word}/{word} {word}'",
    "/Users/{word} {word}/lib/k.so",
    "file:///srv/{word}/k.so",
    "~{word}/{word}",
    "/tmp/torchinductor_{word}",
    r"C:\Users\{word} {word}\k.dll",
    r"\\{word}\{word}\k.dll",
]
ESCAPES = [
    str,
    repr,
    html.escape,
    lambda text: json.dumps(text).replace("/", r"\/"),
    lambda text: html.escape(text).replace("/", "&#x2F;"),
    lambda text: quote(text, safe=""),
]


@pytest.mark.parametrize(("text", "clean"), (PATHS | CREDENTIALS).items())
def test_a_message_loses_only_what_is_private(text, clean):
    assert Scrubber()(text) == clean


@pytest.mark.parametrize("text", HARMLESS)
def test_what_only_looks_like_a_path_or_a_secret_stays(text):
    assert Scrubber()(text) == text


def test_nothing_private_survives_in_any_form_and_the_words_around_it_do():
    chance, scrub = random.Random(0), Scrubber()

    def word():
        return f"zq{''.join(chance.choices(string.ascii_letters + string.digits, k=6))}qz"

    for _ in range(400):
        odd = word() + "".join(chance.choices("@/:#?%&=+!$*,;()'", k=2)) + word()
        forms = chance.choices(SECRET_FORMS + PATH_FORMS, k=chance.randint(1, 3))
        parts = (chance.choice(ESCAPES)(form.format(word=word(), odd=odd)) for form in forms)
        text = f"Error: x/y at {' and inf/nan in '.join(parts)} for [2, 3]"
        clean = scrub(text)
        assert not re.search("zq|qz", clean), text
        assert re.fullmatch(r"Error: x/y at .* for \[2, 3\]", clean), text
        assert clean.count(" and inf/nan in ") == len(forms) - 1, text
        assert scrub(clean) == clean, text


def test_a_path_that_the_user_gave_may_have_any_character():
    scrub = Scrubber(["/srv/bob; and <co>/run time.py"])
    assert scrub("in /srv/bob; and <co>/lib/k.so, at last") == "in PATH/k.so, at last"


def test_this_user_this_host_and_secret_variables_are_known_by_value(monkeypatch):
    monkeypatch.setenv("LOGNAME", "bob")
    monkeypatch.setenv("VENDOR_TOKEN", "open sesame")
    monkeypatch.setattr("platform.node", lambda: "bobs-pc.corp")
    clean = Scrubber()("open sesame is refused; see /tmp/toco.bobs-pc.bob.log")
    assert clean == "*** is refused; see PATH/toco.NAME.NAME.log"


def test_a_script_loses_them_in_strings_and_comments_and_keeps_its_code_and_tensors():
    tensor = array_literal(np.random.default_rng(0).random(20_000))
    code = f"x = {tensor}\ny = a /b/c\ntoken = next(words)\n"
    assert '"/' in code
    private = "load('/home/bob/it\\'s.so', f'/home/bob/{x}', password='pw')  # /home/bob/x\n"
    clean = Scrubber().script(code + private)
    assert clean == code + "load(\"it's.so\", f'PATH{x}', password='***')  # PATH\n"
    ast.parse(clean)


def test_the_patterns_that_reproducers_match_with_stay_as_they_are():
    source = repr(sorted({each for backend in BACKENDS.values() for each in backend.unsupported}))
    assert Scrubber().script(source) == source


def test_no_pattern_repeats_a_group_possessively():
    """Python before 3.11.5, as Debian 12 has it, matches those wrongly (python/cpython#106052).

    An atomic group says the same, and works there.
    """
    possessive = re.compile(r"\)(?:[*+?]|\{+[\d,]+\}+)\+")
    files = list((ROOT / "harness").rglob("*.py"))
    assert files
    assert [file.name for file in files if possessive.search(file.read_text("utf-8"))] == []
