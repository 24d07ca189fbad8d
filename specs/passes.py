"""The optimisers that motifs name, and the passes that each lets a user turn off one by one."""

OPTIMISERS = ("onnxruntime", "grappler", "xla", "inductor", "litert", "openvino")

# The names of the rules and transformers in core/optimizer/graph_transformer_utils.cc. A release
# ignores those that it lacks.
ONNX_RUNTIME = (
    *("EliminateIdentity", "EliminateSlice", "UnsqueezeElimination", "ExpandElimination"),
    *("CastElimination", "PreShapeNodeElimination", "NoopElimination", "DivMulFusion"),
    *("FuseReluClip", "GemmSumFusion", "GemmTransposeFusion", "NotWhereFusion", "ConvAddFusion"),
    *("ConvMulFusion", "ConvBNFusion", "Pad_Fusion", "MatMul_BatchNormalization_Fusion"),
    *("ClipQuantRewrite", "ReluQuantRewrite", "DoubleQDQPairsRemover", "ConstantSharing"),
    *("CommonSubexpressionElimination", "ConstantFolding", "MatMulAddFusion", "ReshapeFusion"),
    *("GeluFusionL1", "GeluFusionL2", "LayerNormFusionL1", "LayerNormFusionL2", "LayerNormFusion"),
    *("QDQPropagationTransformer", "WeightBiasQuantization", "TransposeOptimizer"),
    *("QDQS8ToU8Transformer", "QDQSelectorActionTransformer", "GemmActivationFusion"),
    *("MatMulIntegerToFloatFusion", "ConvActivationFusion", "SimplifiedLayerNormFusion"),
    *("AttentionFusion", "EmbedLayerNormFusion", "GatherSliceToSplitFusion", "GatherToSliceFusion"),
    *("MatmulTransposeFusion", "BiasGeluFusion", "SkipLayerNormFusion", "BiasSkipLayerNormFusion"),
    *("FastGeluFusion", "QuickGeluFusion", "BiasSoftmaxFusion", "MatMulScaleFusion"),
    *("MatMulActivationFusion", "SliceConcatToSpaceToDepthFusion", "SwiGluFusion"),
    *("NchwcTransformer", "NhwcTransformer", "ConvAddActivationFusion"),
    "FuseFp16InitializerToFp32NodeTransformer",
)
# https://www.tensorflow.org/api_docs/python/tf/config/optimizer/set_experimental_options
GRAPPLER = (
    *("constant_folding", "arithmetic_optimization", "remapping", "shape_optimization"),
    "dependency_optimization",
)
# The `name()` of XLA's HLO passes.
XLA = ("algsimp", "constant_folding", "reshape-mover", "transpose-folding", "dot-library-rewriter")
# Switches in torch/_inductor/config.py.
INDUCTOR = ("pattern_matcher", "joint_graph_constant_folding")

_WORKAROUNDS = {
    "onnxruntime": 'onnxruntime.InferenceSession(model, disabled_optimizers=["{}"])',
    "grappler": 'tf.config.optimizer.set_experimental_options({{"{}": False}})',
    "xla": 'jax.jit(model, compiler_options={{"xla_disable_hlo_passes": "{}"}})',
    "inductor": 'torch.compile(model, options={{"{}": False}})',
}


def workaround(optimiser: str, name: str) -> str:
    """The call by which a user turns a pass off."""
    return _WORKAROUNDS[optimiser].format(name)
