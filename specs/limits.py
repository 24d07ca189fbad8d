"""The messages by which each framework states a limit, such as a kernel or a mode that it lacks.

A message is the exception's type, a colon and its text. The patterns see it without the
boilerplate. They start with the type, and the words must open the text, so that a defect whose
message merely contains them stays a defect. A test draws each limit of a plain call from the real
framework, except those of Caffe2 and of GPUs.
"""

from collections.abc import Mapping


def _opening(limits: Mapping[str, tuple[str, ...]], *, lead: str = "") -> tuple[str, ...]:
    """Patterns for ``limits`` by exception type. ``lead`` may stand between type and words."""
    return tuple(f"^(?:{types}): {lead}{words}" for types, each in limits.items() for words in each)


def _wrapped(patterns: tuple[str, ...], wrapper: str) -> tuple[str, ...]:
    """The patterns, for where another exception may quote theirs."""
    return tuple(f"^(?:{wrapper})?{pattern.removeprefix('^')}" for pattern in patterns)


def _of_tensorflow(limits: Mapping[str, tuple[str, ...]]) -> tuple[str, ...]:
    """Patterns that allow for the stacks which a graph's run and AutoGraph put in a message."""
    patterns = _opening(limits, lead=r"(?:Graph execution error:(?s:.*)\n)?")
    return _wrapped(patterns, r"\w+: in user code:(?s:.*)\n +")


_NO_DEVICE = r"Could not find device for node"
_NOT_ALLOWED = r"Value for attr '\w+' of \w+ is not in the list of allowed values"
_NOT_LISTED = r"Value passed to parameter '\w+' has DataType \w+ not in list of allowed values"
TENSORFLOW = _of_tensorflow(
    {
        "NotFoundError": (_NO_DEVICE,),
        "InvalidArgumentError": (_NOT_ALLOWED,),
        # `tf.experimental.numpy.matmul` raises the same words again under this type.
        "ValueError": (_NOT_ALLOWED,),
        "InvalidArgumentError|UnimplementedError": (
            r"Broadcast between \S+ and \S+ is not supported yet",
            r"TileOp : The input data type is not supported",
            r"CPU implementation of Conv3D currently only supports dilated rates of 1",
            r"Current CPU implementations do not yet support dilation rates larger than 1",
            r"Current implementation only supports equal length strides",
            r"Current CPU implementation does not yet support dilation rates larger than 1",
            r"Conv2DCustomBackpropInputOp only supports NHWC",
            r"Conv3DBackpropInputOpV2 only supports NDHWC on the CPU",
            r"The Conv2D op currently only supports the NHWC tensor format on the CPU",
            r"CPU implementation of Conv3D currently only supports the NHWC tensor format",
            r"Depthwise convolution on CPU is only supported for NHWC format",
            r"Default \w+ only supports ND?HWC on device type CPU",
            r"No WhereOp available for",
        ),
        "TypeError": (
            # Only where both have one dtype. With two, these words reject an invalid call.
            r"The `real` and `imag` components have incorrect types: (\w+) \1\.",
            r"tf\.math\.round does not support complex dtypes",
            _NOT_LISTED,
        ),
    }
)
TENSORFLOW_GRAPH = TENSORFLOW + _of_tensorflow(
    {
        "InvalidArgumentError": (r"No OpKernel was registered to support Op",),
        # These say that they need a shape which the case hides.
        "ValueError": (
            r"Number of mask dimensions must be specified",
            r"Currently, the last two dimensions of the input array need to be known",
            r"\w+=-\d+ may only be negative if rank\(\w+\) is statically known",
            r"Function `\w+` currently requires a known rank",
            r"Argument to tri[lu] should have known rank",
            r"input should have known rank to use negative axis",
        ),
        # `tf.experimental.numpy` asks for a switch (https://www.tensorflow.org/guide/tf_numpy)
        # which stays off, since it changes the promotion of every other operator.
        "AttributeError": (r"SymbolicTensor .*\s+If you are looking for numpy-related methods",),
    }
)
XLA = TENSORFLOW_GRAPH + _of_tensorflow(
    {
        "UnimplementedError": (
            r"XLA does not support pooling ops with explicit padding",
            r"Strides != 1 or -1 are not yet implemented",
            r"Bitcast from a complex source to a destination type wider",
            r"Complex types not supported",
        ),
        "InvalidArgumentError": (
            r"Detected unsupported operations when trying to compile",
            # XLA's shapes are static, so a join cannot change them.
            r"left_branch_shape\.dimensions_size\(\) != right_branch_shape",
            r"Input and output shapes of loop body do not match",
        ),
    }
)
LITERT = (
    *TENSORFLOW_GRAPH,
    *_opening(
        {
            "ConverterError": (
                r"'tf\.\w+' op is neither a custom op nor a flex op",
                r"Failed to convert element type '\S+': Unsupported type",
                r"'tf\.TensorListReserve' op requires element_(?:dtype|shape) to be",
            )
        },
        lead=r"(?:Could not translate MLIR to FlatBuffer\.)?(?:\S+:\d+: )?error: (?:loc\(.*\): )?",
    ),
    r"^ValueError: Unsupported TensorFlow type",
    r"^RuntimeError: \w+ only supports FLOAT32, INT32",
    r"^RuntimeError: output type \d+ is not supported, requires",
    r"^RuntimeError: Input type \w+ with Output type \w+ is not currently supported",
)

_TORCH_TYPES = "RuntimeError|NotImplementedError"
_NOT_IMPLEMENTED = r"\"[^\"]+\" not implemented for '\w+'"
_TORCH_LIMITS = (
    _NOT_IMPLEMENTED,
    r"\w+\(\): does not support bool input",
    r"Promotion for uint16, uint32, uint64 types is not supported",
    r"Unsupported input type encountered for",
    r"[\w.]+: Low precision dtypes not supported",
    r"[\w.]+: Expected a floating point or complex tensor as input",
    # Only for a dtype that it lacks. With another, these words reject a tensor of too few axes.
    r"linalg\.pinv\((?!(?:Complex)?(?:Float|Double)\b).*\): expected a tensor with 2 or more",
    r"Unsupported dtype (?:Half|BFloat16)",
    r"Expected both inputs to be Half, Float or Double tensors but got (\w+) and \1\b",
    # `_unique_dim_cpu_template` in aten/src/ATen/native/Unique.cpp refuses this on purpose.
    r"There are 0 sized dimensions, and they aren't selected, so unique cannot be applied",
    r"torch\.Tensor\.view is not supported for conjugate view tensors",
    r"view_as_real doesn't work on unresolved conjugated tensors",
    r"quantile\(\) input tensor must be (?:either float or double dtype|non-empty)",
    r"This function doesn't handle types other than float and double",
    # The grouped product has few dtypes, fewer on the meta device, and few layouts.
    r"Expected mat_a to be Float32, BFloat16 or Float16 matrix",
    r"Expected inputs of BF16 type but got mat_a",
    r"strides should be multiple of 16 bytes",
    r"Expected mat_[ab] stride along \d+ dim to be multiple of 16 bytes",
    r"Invalid strides/sizes, got",
    r"MKL FFT doesn't support tensors of type",
    r"\w+ on CPU does not support complex inputs",
    r"\S+: attempted to run this operator with Meta tensors, but there was no fake impl",
    r"The register_meta function for \S+ raises unimplemented",
    r"Tensor\.item\(\) cannot be called on meta tensors",
)
TORCH = _opening({_TORCH_TYPES: _TORCH_LIMITS})
_COMPILER = (
    r"BackendCompilerFailed: backend='\w+' raised:\n|InductorError: (?:LoweringException: )?"
)
_ON_FAKE_TENSORS = (
    r"(?:TorchRuntimeError|Unsupported): \S+ when (?:making fake tensor call|running FX node)\n"
    r"  Explanation: (?s:.*): got \w+\(['\"]"
)
TORCH_COMPILE = (
    *(rf"^(?:(?:{_COMPILER})?(?:{_TORCH_TYPES}): |{_ON_FAKE_TENSORS}){x}" for x in _TORCH_LIMITS),
    *_wrapped(
        _opening(
            {
                "UserError|GuardOnDataDependentSymNode": (
                    r"Could not extract specialized integer from data-dependent expression",
                )
            }
        ),
        _COMPILER,
    ),
    # Dynamo raises `Unsupported` for every graph break, also for one that an exception or a slip
    # of its own causes. These kinds in its graph_break_registry.json say what it cannot trace.
    *_opening(
        {
            "DataDependentOutputException": (r"aten\.equal\.default",),  # on a bare fake tensor
            "Unsupported": (
                r"Call to `torch\._dynamo\.graph_break\(\)`",
                # Two of the files that trace_rules.py leaves out on purpose.
                r"Attempted to call function marked as skipped\s+Explanation: Dynamo developers "
                r"have intentionally marked .* in file `[^`]*torch/(?:onnx/ops/|nn/utils/rnn\.py)",
                # "Backend compiler exception" is a limit of fake tensors that the compiler meets.
                r"(?:Data dependent operator|Data-dependent branching|Dynamic shape operator"
                r"|Attempted to use \S+ with data-dependent output shape"
                r"|Operator does not support running with fake tensors|Backend compiler exception)",
                r"NotImplementedError/UnsupportedFakeTensorException when running FX node\n.*: got "
                r"(?:UnsupportedFakeTensorException\(|NotImplementedError\('could not find kernel)",
                # Two hints of graph_break_hints.py mark a limit, unless another suspects an error.
                r"(?s:(?!.*Hint: (?:Your code may result in an error|This is likely to be a Dyn))"
                r".*\n  Hint: (?:This graph break is fundamental|It may be possible to write Dyn))",
            ),
        }
    ),
)

# A dtype that ONNX itself does not offer is no message of a runtime: the drivers ask the schema.
ONNX_RUNTIME = (
    *_opening(
        {"NotImplemented": (r"Could not find an implementation for", r"Failed to find kernel for")}
    ),
    # `InferenceSession::Initialize` in core/session/inference_session.cc gives this as FAIL, where
    # `session.disable_cpu_ep_fallback` is set and the chosen provider leaves a node unclaimed.
    r"^Fail: This session contains graph nodes that are assigned to the default CPU EP, "
    r"but fallback to CPU EP has been explicitly disabled",
    *_opening(
        {
            # The status of a kernel's refusal varies with the release and the way of running.
            "Fail|InvalidArgument|NotImplemented|RuntimeException|RuntimeError": (
                r"(?:Unsupported model IR version|Unknown model file format version)",
                r"ONNX Runtime only \*guarantees\* support for models stamped with",
                r"MLDataType for: tensor\(\w+\) is not currently registered or supported",
                r"Batchwise recurrent operations \(layout == 1\) are not supported",
                r"\w+ operator does not support double yet",
                r"\[ONNXRuntimeError\] : 9 : NOT_IMPLEMENTED :$",
                r"Unsupported pooling size",
                r"CPU execution provider: \w+ data type is not supported with Scatter\w+ opset",
                r"Only 4-D or 5-D tensor is supported",
                r"Only support GridSample Cubic mode in 4-D cases",
                r"'Cubic' mode only supports:",
                r"Dilation not supported for AutoPadType::SAME",
                r"Updating cos_cache and sin_cache in M?RotaryEmbedding is not currently supported",
                # Scan says that it needs a shape which the case hides.
                r"Subgraph must have the shape set for all outputs",
                r"2-bit MatMulNBits block_size must not exceed",
                r"MatMulNBits on CPU does not support 8-bit weights with floating-point zero",
                r"MatMulNBits with g_idx does not support block_size",
                r"g_idx \(reorder index\) is not supported for 2-bit quantization",
                r"Only 2b and 4b quantization is supported for unpacked compute",
                r"CPU QuantizeLinear only supports precision",
                r"Non per-tensor quantization is not supported now",
            )
        },
        # The stage, the node's name, the place in the source and the check that failed.
        lead=r"(?:(?:Exception during|Error in) \w+: )?(?:Non-zero .* Status Message: )?"
        r"(?:\S+\.(?:h|cc):\d+ (?:.*[])] (?:const )?|\w+ ))?(?:(?:(?!\w \w).)*\S was false\. )?",
    ),
)
OPENVINO = _opening(
    {
        "RuntimeError": (
            r"Model wasn't fully converted\.\nSummary:\n-- No conversion rule found for operations",
            r"Unexpected: CPU plug-in doesn't support \w+ operation with dynamic rank",
            r"Unsupported operation of type: .*(?:\nDetails:\nNot Implemented:|$)",
            r"The input data tensor's rank has to be known",
            r"Rank of the input data tensor has to be known",
            r"If '\w+' is not provided data rank must be static",
            r"Data rank must be static to validate Pad axes",
            r"Scan\w* Rank must be static in order to normalize negative axis",
            r"Channel dimension of input data must be static",
            r"First dimension of input data must be static",
            r"Signal size greater than input size is not supported yet",
            r"\w+ - this type of coordinate transformation mode is not supported",
            r"Unsupported padding mode",
            r"Loading input model\s+Unsupported type",
            r"Unsupported type$",  # of a constant
            r"(?:Input|FFT op input) element type must be",
            r"GridSample is only supported for 4D",
            r"(?:Unknown|Unsupported) activation function",
            r"DequantizeLinear doesn't support case",
            r"DequantizeLinear cannot operate with dynamic shapes",
            r"MatMulNBits limitation: ",
            r"SplitToSequence: (?:scalar 'split' input )?requires static (?:dimension|input rank)",
        )
    },
    lead=r"(?:-- \S+ with a message:\s+|Node \S+ of type \w+\s+|\[\w+\] END: .* HAS THROWN: )?",
)
NNEF = _opening(
    {
        "ValueError": (
            r"Runtime error: operation not implemented",
            r"Shape function for operation '\w+' is not provided",
        ),
        # What the converter prints.
        "RuntimeError": (
            r"Found \d+ operator\(s\) that cannot be converted",
            r"Input graph contains tensors with dynamic shape",
            r"(?:Input|Optimized input|Converted) graph contains (?:nan|inf) in",
            r"Could not evaluate .*; ConversionError: trying to evaluate non-constant tensor",
        ),
    }
)
_NO_HALF = r"(?:\(KeyError\(.*\), ')?Unsupported dtype b?float16"
JAX = _opening(
    {
        "ValueError": (
            r"RFFT input must be float32 or float64",
            r"The precision '\w+' is not supported by dot_general",
        ),
        "NotImplementedError": (_NO_HALF,),
        "TypeError": (r"[\w.]+ does not accept dtype \w+", r"A\.dtype=\w+ is not supported"),
    }
)
KERAS = _opening(
    {
        "ValueError": (
            r"Input should have its .* fully-defined",
            r"Input spatial dimensions must be statically known for adaptive pooling",
            r"RFFT requires tf\.float32 or tf\.float64",
            r"Unsupported dtype for PyTorch",
            r"Only one of `bias` and `mask` can be provided",
            r"Argument `num_segments` must be set when using the JAX backend",
            # It gives the engine's words under a type of its own.
            rf"Cholesky (?:decomposition|inverse) failed: (?:{_NO_DEVICE}|{_NOT_ALLOWED}"
            rf"|{_NOT_LISTED}|{_NOT_IMPLEMENTED}|{_NO_HALF})",
            # A loop takes only one declared shape, even where the real ones are the same.
            r"Input tensor \S+ enters the loop with shape .* but has shape .* after one iteration",
        ),
        "TypeError": (r"Input `\w+` must have `float`-like `dtype`",),
        _TORCH_TYPES: (
            r"imag is not implemented for tensors with non-complex dtypes",
            r"Unlike NumPy, torch\.sign is not intended to support complex numbers",
            r"Padding size \d+ is not supported for \dD input tensor",
        ),
    }
)
CAFFE2 = _opening(
    {
        "RuntimeError": (
            r"Unsupported type of tensor",
            r"Tensor type mismatch, caller expects elements to be float",
        )
    },
    lead=r"(?:\[enforce fail at [^]]+\] .*?\. )?",
)

TORCH_ONNX = (
    *TORCH,
    *ONNX_RUNTIME,
    *_opening(
        {
            "UnsupportedFakeTensorException": (r"quantized nyi in meta tensors",),
            "DynamicOutputShapeException": (r"aten\.",),
            "NotImplementedError": (r"could not find kernel for aten\.int_repr",),
            "AssertionError": (r"only 4D query, key, and value are supported",),
            # `torch.onnx.ops` has operators that are newer than the exporter's default opset.
            "VersionConverterError": (r"Target opset: \d+ less than node version",),
            "DispatchError": (r"No ONNX function found for",),
            "GuardOnDataDependentSymNode": (
                r"Could not (?:guard on|extract specialized integer from) data-dependent",
            ),
        }
    ),
)

# A framework lacks the rule by which it would differentiate an op, or map it over a batch.
_TORCH_RULES = (
    r"(?:the )?derivative for (?:\S+|'[^']+') is not implemented",
    r"(?:The function '\w+'|The QR decomposition|\w+) is not differentiable",
    r"\w+ does not support automatic differentiation for outputs with complex dtype",
    r"Trying to use forward AD with \S+ that does not support it",
    r"Batching rule not implemented for",
    r"vmap: (?:We do not support batching|Attempted to vmap over `mask`)",
    r"vmap: aten::embedding_renorm_\(",  # max_norm is documented to change the table in place
    r"\w+\(\): Double backward is unsupported for \w+ when >1 zeros",
    r"NYI: querying is_contiguous inside of vmap",
    r"Batch norm got a batched tensor as input while the running_mean",
    r"Only per-tensor quantization is supported in 'cat'",
    r"\w+: The \w+(?: vectors)? in the complex case are specified up to multiplication",
)
NO_RULE = (
    *(rf"^(?:(?:{_COMPILER})?(?:{_TORCH_TYPES}): |{_ON_FAKE_TENSORS}){x}" for x in _TORCH_RULES),
    r"^ValueError: Reverse-mode differentiation does not work for lax\.while_loop",
    *_of_tensorflow(
        {
            # That message comes of a slip in Python code, and not of a missing rule.
            "NotImplementedError": (r"(?!Cannot convert a symbolic tf\.Tensor)",),
            "InvalidArgumentError|UnimplementedError": (
                r"Gradients for grouped convolutions are not supported on CPU",
                r"Current CPU implementation does not yet support dilation rates",
                r"Value for attr 'padding' of \"EXPLICIT\" is not in the list of allowed values",
            ),
            "ValueError": (
                r"Attr 'padding' of 'MaxPoolGradGrad' Op passed string 'EXPLICIT'",
                r"Gradient not defined for fast=False",  # of tf.linalg.lstsq
            ),
            "LookupError": (
                r"gradient registry has no entry for",
                r"No gradient defined for",
                # `prevent_gradient`, as in `_CTCLossGradImpl` of python/ops/ctc_ops.py.
                r"Gradient explicitly disabled",
            ),
        }
    ),
)
# A function has no variant that works in place, takes no `out`, or needs a mapped operand's values.
NO_SUCH_FORM = _opening(
    {
        "AttributeError": (r"'Tensor' object has no attribute '\w+_'",),
        r"ConcretizationTypeError|Tracer\w+ConversionError|NonConcreteBooleanIndexError": ("",),
        "InternalTorchDynamoError": (
            r"NotImplementedError: Cannot access storage of Batched",
            r"RuntimeError: Batching rule not implemented for",
        ),
        # An `out` has a fixed size, and the result's depends on the data. Dynamo then asks for a
        # `torch._check`, as in torch/_export/db/examples/constrain_as_size_example.py.
        "UserError": (r"Could not guard on data-dependent expression Eq\(\d+, u\d+\)",),
        "RuntimeError": (r"int_mm_out_cpu: Expected result to be contiguous",),
        "InvalidArgumentError": (
            # The rows of some step differ in shape, which tf.vectorized_map rules out.
            r"PartialTensorShape: Incompatible shapes during merge",
            # It loops over the rows, and for XLA a constant may not depend on a loop's counter:
            # https://www.tensorflow.org/xla/known_issues
            r"Input \d+ to node `\S*/pfor/while/\S+` with op \w+ must be a compile-time constant",
        ),
        "TypeError": (
            r"\S+ got an unexpected keyword argument '(?:out|inplace)'",
            r"\S+ missing \d required positional argument",  # only another overload has it
            r"\S+ received an invalid combination of arguments",
        ),
    }
)
# torch.vmap takes no mapped condition, and no shape that depends on mapped values, as that of
# segments with no count does: https://docs.pytorch.org/docs/stable/func.ux_limitations.html
_MAPPED_CONDITION = r"^RuntimeError: vmap: .* in some data-dependent control flow"
_MAPPED_VALUE = r"^RuntimeError: vmap: It looks like you're calling \.item\(\)"
# By a call, the messages with which it may be refused under a map. tf.vectorized_map has "limited
# support for control flow", and the shape of "any intermediate or output tensors" must not depend
# on the mapped input, as that of a window does:
# https://www.tensorflow.org/api_docs/python/tf/vectorized_map
SELDOM_MAPPED = {
    **dict.fromkeys(("tf.cond", "tf.scan", "tf.while_loop"), ""),
    **dict.fromkeys(("tf.signal.hamming_window", "tf.signal.hann_window"), ""),
    **{f"keras.ops.segment_{each}": _MAPPED_VALUE for each in ("max", "min", "prod", "sum")},
    "keras.ops.cond": _MAPPED_CONDITION,
    "keras.ops.switch": _MAPPED_VALUE,
    "keras.ops.while_loop": rf"{_MAPPED_CONDITION}|^ValueError: Shapes must be equal rank",
    "keras.ops.scan": r"^InvalidArgumentError: Tried to stack elements of an empty list",
}
# A failed internal assertion of torch or XLA. It is a defect even in a form that may be refused.
OWN_SLIP = r"INTERNAL ASSERT FAILED|RET_CHECK failure"

TENSORFLOW_BOILERPLATE = (
    r"\{\{function_node \S+\}\} ",
    r" name:$",
    r" \[Op:__inference_.*",
    r"(?s)in user code:\n.*?\n\n\s+\w+: ",  # AutoGraph's call stack, and the type once more
    r"(?s)Graph execution error:\s+Detected at node .*\n  File [^\n]*\n\n",
    r"\s+\[\[\{\{node \S*pfor/\S+\}\}\]\]",
    r"(?s)\s+(Python Code Location|Stack trace for op definition):.*",
)
# The system's C++ compiler has crashed, which says nothing of the framework that called it.
BROKEN_COMPILER = r"internal compiler error: .*"
TORCH_BOILERPLATE = (
    r"(?s)\s+(from user code:|While executing %|Set TORCHDYNAMO_VERBOSE).*",
    r" at 0x[0-9a-f]+",
    r"(?s)\n  args\[0\]: .*",  # Inductor's dump of the operands, after the op that it lowers
)
LITERT_BOILERPLATE = (
    r"(?s)\n[^\n]*\n\^\n.*",  # Python's call stack
    r"/\S+\.py:\d+:\d+: ",
    r"(?s)(?<=Error: ).*\d: F \S+\] ",  # TOCO's log, up to its last words
    r"(?s)\s+Fatal Python error.*",
)
KERAS_BOILERPLATE = (
    r"(?s)Could not automatically infer the output shape.*?Error encountered:\s+",
    r"(?s)\s+Arguments received by .*",
)
NNEF_BOILERPLATE = (r"[^\s']+/model\.nnef/",)
OPENVINO_BOILERPLATE = (
    r"Exception from src\S+\s+",
    r"Check '.*' failed at src\S+\s+",
    r"FrontEnd API failed with \w+:\s+",
    r"Model wasn't fully converted. Failed operations detailed log:\s+",
    r"While validating (ONNX )?node '.*':\s+",
    r"\s+Summary:\s+-- Conversion is failed for.*",
    r"(?<=[a-z])_\d+\b",  # the count of all nodes that the process has made
)
ONNX_RUNTIME_BOILERPLATE = (
    r"\[ONNXRuntimeError\] : \d+ : \w+ : ",
    r"Non-zero status code returned while running \w+ node\. Name:'' Status Message: ",
    r"/onnxruntime_src/\S+:\d+ [^(]*\(.*?\)( const)?( \[with [^]]*\])? ",  # the place in its source
)

# How an allocation fails. These stand anywhere in a message, or in the log of a process that died.
# A group is what was asked for: bytes, a number with a unit, or a shape.
_AMOUNT = r"(-?[\d.]+(?:e\+\d+)? ?(?:[KMGTPE]i?B)?)"
# TensorFlow, XLA and ONNX Runtime have the same words for the host and for a GPU.
NO_MEMORY_ON_A_DEVICE = (
    # torch: c10/cuda/CUDACachingAllocator.cpp.
    rf"CUDA out of memory\. Tried to allocate (?:more than )?{_AMOUNT}",
    r"OOM when allocating (?:temporary )?tensor (?:with|of) shape ?\[([-\d,]*)\]",
    rf"Out of memory (?:allocating|while trying to allocate) {_AMOUNT}",
    rf"Failed to allocate (?:memory for requested buffer of size|request for) {_AMOUNT}",
    rf"Available memory of \d+ is smaller than requested bytes of {_AMOUNT}",
    rf"ran out of memory (?:when allocating|trying to allocate) {_AMOUNT}",
    r"ResourceExhaustedError: .*failed to allocate memory|Dst tensor is not initialized",
    # CUDA's own libraries.
    r"CUDA (?:error|failure 2): out of memory|CUDA_ERROR_OUT_OF_MEMORY|cudaErrorMemoryAllocation",
    r"CU(?:BLAS|DNN|SOLVER|SPARSE)_STATUS_ALLOC_FAILED|CUFFT_ALLOC_FAILED",
    r"CUDNN_STATUS_INTERNAL_ERROR_(?:DEVICE|HOST)_ALLOCATION_FAILED",
)
NO_MEMORY = (
    *NO_MEMORY_ON_A_DEVICE,
    rf"MemoryError\b(?:: Unable to allocate {_AMOUNT})?",
    r"std::bad_alloc|Cannot allocate memory(?! for)|cannot allocate memory for thread-local data",
    rf"DefaultCPUAllocator: (?:can't allocate|not enough) memory: you tried to allocate {_AMOUNT}",
    r"Could not allocate memory (?:for|to change) Tensor",
    rf"Failed to allocate (?:{_AMOUNT} ?bytes of memory|memory\b|buffer for Literal)",
    # A thread needs memory for its stack: libgomp, TensorFlow and XLA, ONNX Runtime, Python.
    r"Thread creation failed|creation via pthread_create\(\) failed|pthread_create (?:has )?failed",
    r"can't start new thread|std::system_error'\s+what\(\): +Resource temporarily unavailable",
)
# An illegal access or instruction in a kernel on a GPU. On the CPU the process would have died.
DEVICE_FAULTS = (
    r"an illegal (?:memory access|instruction) was encountered|misaligned address",
    r"CUDA_ERROR_(?:ILLEGAL_ADDRESS|ILLEGAL_INSTRUCTION|MISALIGNED_ADDRESS)",
)
# What a kernel's assertion leaves in the log. TensorFlow aborts after any error of the device
# (`EventMgr::PollEvents`), where torch raises.
DEVICE_ASSERTION = (
    r"block: \[[\d,]+\], thread: \[[\d,]+\] Assertion .*"
    r"|CUDA_ERROR_ASSERT.*|device-side assert triggered"
)
# The line that Abseil and TensorFlow's own logging write before they abort.
FATAL_LINE = r"\bF\d{4} [\d:.]+ +\d+ \S+:\d+\] |\d: F \S+:\d+\] "
# Further limits of any backend on a GPU, where nothing may fall back to the CPU.
NO_GPU_KERNEL = (
    *_of_tensorflow(
        {
            "InvalidArgumentError": (
                r"Could not satisfy device specification '\S+'\. enable_soft_placement=0\. "
                r"Supported device types \[(?![^]]*\bGPU)",
                r"Cannot assign a device for operation \S+ Could not satisfy explicit device "
                r"specification '\S+' because no supported kernel for \w+ devices is available",
            )
        }
    ),
    r"^NotImplementedError: Could not run '\S+' with arguments from the 'CUDA' backend",
)

# A framework states a limit on sizes. That is a refusal of a large call.
TOO_LARGE = (
    # TensorFlow's kernels check these on purpose: gather_op.cc, gather_nd_op.h and
    # resize_nearest_neighbor_op.cc. The first is the limit of the indices that the caller chose.
    r"^InvalidArgumentError: \S+ too large for int32 indexing",
    r"^InvalidArgumentError: nearest neighbor requires max height & width of 2\^24",
    # topk_op.cc refuses more rows or columns than the caller's `index_type` can count.
    r"^InvalidArgumentError: (?:First|Second) dimension of flattened input must be <= \d+",
    # `tf.shape` gives int32 unless a flag is set that core/config/flag_defs.h calls unsupported.
    # The docs of `tf.searchsorted` state the limit that follows.
    r"^InvalidArgumentError: Shape output type is 32-bit",
    # `quantile_compute` in aten/src/ATen/native/Sorting.cpp refuses more than 2^24 elements.
    r"^RuntimeError: quantile\(\) input tensor is too large",
    # OpenVINO's ONNX frontend holds the attributes of MaxUnpool to int32, and says so.
    r"(?s)^RuntimeError: .*MaxUnpool '\w+' attribute must .*\(<= INT32_MAX\).*Got: .*\b\d{10}",
)
