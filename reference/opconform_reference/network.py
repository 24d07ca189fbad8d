"""Losses, gates, attention, recurrent layers, and the relatives of layer normalisation."""

from opconform_reference.alignment import ctc_loss
from opconform_reference.attention import scaled_dot_product_attention
from opconform_reference.cached_attention import grouped_query_attention
from opconform_reference.directions import cosine_similarity
from opconform_reference.divergence import kl_divergence
from opconform_reference.gating import geglu, swiglu
from opconform_reference.hard_maximum import hardmax
from opconform_reference.layer_norms import mean_variance_normalization, skip_layer_norm
from opconform_reference.linear_recurrence import linear_attention
from opconform_reference.losses import binary_cross_entropy, cross_entropy, huber_loss, nll_loss
from opconform_reference.recurrent import gru, lstm, rnn
from opconform_reference.rotary import rotary_embedding

__all__ = [
    "binary_cross_entropy",
    "cosine_similarity",
    "cross_entropy",
    "ctc_loss",
    "geglu",
    "grouped_query_attention",
    "gru",
    "hardmax",
    "huber_loss",
    "kl_divergence",
    "linear_attention",
    "lstm",
    "mean_variance_normalization",
    "nll_loss",
    "rnn",
    "rotary_embedding",
    "scaled_dot_product_attention",
    "skip_layer_norm",
    "swiglu",
]
