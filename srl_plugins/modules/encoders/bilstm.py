"""A bidirectional LSTM that runs on padded batches."""

from contextlib import AbstractContextManager, nullcontext

import torch
from allennlp.modules import Seq2SeqEncoder
from torch import Tensor, nn

from srl_plugins.modules.inference.precision import float_precision
from srl_plugins.structures.spans import at_positions


def reverse_words(states: Tensor, mask: Tensor) -> Tensor:
    """Reverses each sentence of (batch, words, dim), and leaves its padding at the end."""
    position = torch.arange(mask.size(1), device=mask.device)
    mirrored = torch.where(mask, mask.sum(1, keepdim=True) - 1 - position, position)
    return at_positions(states, mirrored)


def lstm_precision(device: torch.device) -> AbstractContextManager[object]:
    """Turns autocast off where torch's fused LSTM cannot use it.

    Autocast may give cuDNN's LSTM float16, whose gradients underflow without loss scaling. On a CPU
    without AVX-512, oneDNN cannot even emulate an LSTM in bfloat16.
    """
    keeps_autocast = device.type == "cpu" and float_precision(device) == "bfloat16"
    return nullcontext() if keeps_autocast else torch.autocast(device.type, enabled=False)


@Seq2SeqEncoder.register("srl_bilstm")
class BiLstm(Seq2SeqEncoder):
    """One BiLSTM layer.

    AllenNLP's `lstm` packs its sequences, which rules out the CPU's fused kernel. Here each
    direction runs on a padded batch whose padding comes last, and so reaches no word.

    Args:
        hidden_dim: units in each direction.
    """

    def __init__(self, input_dim: int, hidden_dim: int) -> None:
        super().__init__()
        self.left_to_right = nn.LSTM(input_dim, hidden_dim, batch_first=True)
        self.right_to_left = nn.LSTM(input_dim, hidden_dim, batch_first=True)

    def get_input_dim(self) -> int:
        return self.left_to_right.input_size

    def get_output_dim(self) -> int:
        return 2 * self.left_to_right.hidden_size

    def is_bidirectional(self) -> bool:
        return True

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        with lstm_precision(inputs.device):
            inputs = inputs.float()
            if mask.is_cpu and not torch.is_grad_enabled() and mask.all():
                return self._unpadded(inputs)
            forward, _ = self.left_to_right(inputs)
            backward, _ = self.right_to_left(reverse_words(inputs, mask))
        return torch.cat([forward, reverse_words(backward, mask)], dim=-1)

    def _unpadded(self, inputs: Tensor) -> Tensor:
        """Both directions in one call, which saves a lone sentence a quarter of the time."""
        weights: list[Tensor] = [
            *self.left_to_right.all_weights[0],
            *self.right_to_left.all_weights[0],
        ]
        start = inputs.new_zeros(2, len(inputs), self.left_to_right.hidden_size)
        outputs, *_ = torch.lstm(
            inputs,
            [start, start],
            weights,
            has_biases=True,
            num_layers=1,
            dropout=0.0,
            train=False,
            bidirectional=True,
            batch_first=True,
        )
        return outputs
