import re

import pytest
from playwright.sync_api import expect

from driving import reproduce

pytestmark = pytest.mark.xdist_group("site")

PAGES = [
    *("index.html", "changes.html", "method.html", "ops/sigmoid.html", "ops/minus.html"),
    *("backends/switchable.html", "changes/switchable-2-1-10.html"),
]


def ops(page):
    return page.locator("#matrix tbody tr:visible th a")


@pytest.mark.parametrize("where", ["disk", "sub-path"])
def test_a_reader_gets_from_a_search_to_a_bug_report(site, served, visit, where, tmp_path):
    page = visit(site.as_uri() if where == "disk" else served, "index.html")
    page.get_by_role("searchbox").fill("GatherND")
    expect(ops(page)).to_have_text(["gather_nd"])
    page.get_by_role("button", name="Clear").click()
    expect(ops(page)).to_have_count(5)
    page.get_by_label("Verdict").select_option("fails-on-triggers")
    page.get_by_label("Family").select_option("arithmetic")
    assert page.url.endswith("index.html?family=arithmetic&verdict=fails-on-triggers")
    page.reload()
    expect(ops(page)).to_have_text(["maximum"])
    page.get_by_role("link", name="triggers").click()
    page.locator("#on-switchable").get_by_role("link", name="triggers").first.click()
    finding = page.locator("article:target")
    finding.get_by_role("button", name="Copy a bug report").click()
    expect(finding.get_by_role("status")).to_have_text("Copied.")
    report = page.evaluate("navigator.clipboard.readText()")
    assert report.startswith("## Max drops a NaN, in float32")
    script = report.split("```")[1].removeprefix("python\n")
    assert script == (site / f"findings/{page.url.partition('#')[2]}.py").read_text()


@pytest.mark.parametrize(
    ("query", "found", "matched"),
    [
        ("onnxruntime GatherND", ["gather_nd"], ""),
        ("tf.raw_ops.GatherNd", ["gather_nd"], ""),
        ("torch.nn.functional.sigmoid", ["sigmoid"], ""),
        ("gather nd", ["gather_nd"], ""),
        ("Min", ["minimum", "minus"], "onnx: Min"),
        ("neg", ["minus"], "onnx: Neg"),
    ],
)
def test_a_search_ranks_exact_names_first_and_shows_its_answer(
    served, visit, query, found, matched
):
    page = visit(served, f"index.html?q={query}", viewport={"width": 375, "height": 700})
    expect(ops(page)).to_have_text(found)
    expect(ops(page).first).to_be_in_viewport()
    shown = page.locator("#matrix tbody tr:visible th small").first.inner_text()
    assert shown == matched


def test_a_crash_is_marked_and_counted_in_its_own_dtype_alone(served, visit):
    page = visit(served, "index.html?verdict=crash")
    crashes = page.locator("#backends tbody:visible tr:has-text('switchable') td").nth(2)
    for dtype, found in (("float64", ["sigmoid"]), ("float32", []), ("", ["sigmoid"])):
        page.get_by_role("combobox", name="Dtype").select_option(dtype)
        expect(ops(page)).to_have_text(found)
        expect(crashes).to_have_text(str(len(found)))
    crashes.get_by_role("link").click()
    expect(page.locator(".defect:visible > summary strong")).to_contain_text(["Sigmoid crashes"])


def test_a_click_on_a_cell_lands_with_the_headings_of_the_dtypes_in_view(served, visit):
    page = visit(served, "ops/sigmoid.html#on-switchable", viewport={"width": 800, "height": 400})
    for part in ("#dtypes thead", "#on-switchable"):
        expect(page.locator(part)).to_be_in_viewport()


def test_a_change_leads_to_its_smallest_case_and_names_both_releases(served, visit):
    page = visit(served, "changes.html")
    page.get_by_role("row", name="fixed minimum").get_by_role("link").click()
    change = page.locator("section:target")
    expect(change).to_contain_text(
        re.compile(r"on 1\.9, .* on 1\.10, .*smallest case, on 1\.9", re.S)
    )
    expect(change.locator(".detail")).to_have_text("expected 1.0, observed 2.0")


def test_a_published_reproducer_still_runs(site, runs):
    assert reproduce(site / f"findings/{runs[2].findings[0].id}.py").returncode == 1


def test_a_dtype_shows_its_own_verdict_and_a_backend_its_own_column(served, visit):
    page = visit(served, "index.html?q=minimum&backend=switchable")
    cells = page.locator("#matrix tbody tr:visible td:visible")
    expect(cells).to_have_text(["✓ conforms"])
    page.get_by_role("combobox", name="Dtype").select_option("float64")
    expect(cells).to_have_text(["∅ unsupported"])


def test_it_works_by_keyboard(served, visit):
    page = visit(served, "index.html")
    page.get_by_role("link", name="Find an op").press("Enter")
    page.keyboard.press("Tab")
    page.keyboard.type("minus")
    for _ in range(7):  # four lists, the button and the table
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("minus")
    page.get_by_role("link", name="fails").press("Enter")
    page.get_by_role("button", name="Copy a bug report").press("Enter")
    expect(page.get_by_role("status")).to_have_text("Copied.")


def test_markup_shows_as_text_and_a_script_address_is_no_link(served, visit, runs):
    [finding] = (each for each in runs[0].findings if each.op == "minus")
    page = visit(served, f"ops/minus.html#{finding.id}")
    for place in ("#definition", "article .detail", ".note"):
        expect(page.locator(place)).to_contain_text("<img src=x onerror=alert(1)>")
    expect(page.get_by_text("Issue: javascript:alert(1)")).to_be_visible()
    expect(page.locator("img, a[href^=javascript]")).to_have_count(0)


@pytest.mark.parametrize(
    ("width", "scheme"), [(1280, "light"), pytest.param(375, "dark", marks=pytest.mark.long)]
)
def test_axe_finds_nothing_serious_and_no_page_is_too_wide(
    served, visit, troubles_of, width, scheme
):
    page = visit(served, PAGES[0], viewport={"width": width, "height": 800}, color_scheme=scheme)
    for path in PAGES:
        page.goto(f"{served}/{path}")
        assert troubles_of(page, width) == [], path
