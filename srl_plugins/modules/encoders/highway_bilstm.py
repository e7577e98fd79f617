"""The highway BiLSTM of He et al. 2018."""

from collections.abc import Iterable, Iterator

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.modules import Seq2SeqEncoder
from torch import Tensor, nn

from srl_plugins.modules.dropout import Dropout
from srl_plugins.modules.encoders.bilstm import BiLstm, lstm_precision, reverse_words


class TiedGateBiLstm(nn.Module):
    """A BiLSTM whose forget gate is one minus its input gate, with learned initial states.

        (i, j, o) = W [x; dropout(h)] + b
        c' = (1 - sigmoid(i)) c + sigmoid(i) tanh(j)        h' = sigmoid(o) tanh(c')

    The dropout has one mask for a whole sentence. Where it is off, as in prediction, this is
    torch's fused LSTM with the forget gate's weights set to minus the input gate's, since
    1 - sigmoid(i) = sigmoid(-i). That kernel cannot drop a state, so otherwise there is a loop over
    the words, in which both directions advance in one product.
    """

    def __init__(self, input_dim: int, hidden_dim: int, recurrent_dropout: float) -> None:
        super().__init__()
        weight = torch.empty(2, 3, input_dim + hidden_dim, hidden_dim)
        for gate in weight.flatten(0, 1):
            nn.init.orthogonal_(gate)
        of_input, of_state = weight.transpose(1, 2).flatten(2).split([input_dim, hidden_dim], dim=1)
        self.input_weight = nn.Parameter(of_input.clone())
        self.state_weight = nn.Parameter(of_state.clone())
        self.bias = nn.Parameter(torch.zeros(2, 1, 3 * hidden_dim))
        self.initial_states = nn.Parameter(torch.zeros(2, 2, 1, hidden_dim))
        self.dropout = Dropout(recurrent_dropout)

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        """(batch, words, input_dim) -> (batch, words, 2 * hidden_dim)."""
        directions = torch.stack([inputs, reverse_words(inputs, mask)])
        run = self._stepwise if self.training and self.dropout.p else self._fused
        forward, backward = run(directions, self.initial_states.expand(-1, -1, len(inputs), -1))
        return torch.cat([forward, reverse_words(backward, mask)], dim=-1)

    def _fused(self, directions: Tensor, initial: Tensor) -> Iterable[Tensor]:
        for side, inputs in enumerate(directions):
            own = self.input_weight[side].T, self.state_weight[side].T, self.bias[side, 0]
            parts = [torch.cat([i, -i, j, o]) for i, j, o in (part.chunk(3) for part in own)]
            parts.append(torch.zeros_like(parts[-1]))
            # cuDNN wants its weights in one block of memory.
            block = torch.cat([part.flatten() for part in parts]).split([p.numel() for p in parts])
            weights = [flat.view_as(part) for flat, part in zip(block, parts, strict=True)]
            states = [state.unsqueeze(0).contiguous() for state in initial[:, side]]
            with lstm_precision(inputs.device):
                outputs, *_ = torch.lstm(
                    inputs.float(),
                    states,
                    weights,
                    has_biases=True,
                    num_layers=1,
                    dropout=0.0,
                    train=torch.is_grad_enabled(),
                    bidirectional=False,
                    batch_first=True,
                )
            yield outputs.float()

    def _stepwise(self, directions: Tensor, initial: Tensor) -> Iterable[Tensor]:
        steps = torch.baddbmm(self.bias, directions.flatten(1, 2), self.input_weight)
        steps = steps.unflatten(1, directions.shape[1:3])
        state, cell = initial
        kept = self.dropout(torch.ones_like(state))
        states = []
        for step in steps.unbind(2):
            gates = torch.baddbmm(step, state * kept, self.state_weight).float()
            write, content, read = gates.chunk(3, dim=-1)
            cell = torch.lerp(cell, content.tanh(), write.sigmoid())
            state = read.sigmoid() * cell.tanh()
            states.append(state)
        return torch.stack(states, dim=2)


@Seq2SeqEncoder.register("srl_highway_bilstm")
class HighwayBiLstm(Seq2SeqEncoder):
    """Xia et al.'s stack of BiLSTMs with highway gates.

    y = dropout(BiLSTM(x)); from the second layer on, g y + (1 - g) x with g = sigmoid(W y + b).

    AllenNLP's `alternating_lstm` is the different network of He et al. 2017.

    Args:
        hidden_dim: units in each direction.
        fused: torch's own LSTM, which has neither tied gates nor recurrent dropout.
        num_layers: how many are stacked.
        dropout: on each layer's output.
        recurrent_dropout: on the state, with one mask for a sentence.
    """

    def __init__(
        self,
        input_dim: int,
        hidden_dim: int = 200,
        num_layers: int = 3,
        dropout: float = 0.4,
        recurrent_dropout: float = 0.0,
        fused: bool = False,
    ) -> None:
        super().__init__()
        if fused and recurrent_dropout:
            raise ConfigurationError("A fused LSTM has no recurrent dropout; set it to 0.")
        if num_layers < 1:
            raise ConfigurationError("num_layers must be 1 or more.")
        self._input_dim, self._output_dim = input_dim, 2 * hidden_dim
        self.layers = nn.ModuleList(
            BiLstm(dim, hidden_dim) if fused else TiedGateBiLstm(dim, hidden_dim, recurrent_dropout)
            for dim in [input_dim, *[self._output_dim] * (num_layers - 1)]
        )
        self.gates = nn.ModuleList(
            nn.Linear(self._output_dim, self._output_dim) for _ in range(num_layers - 1)
        )
        self.dropout = Dropout(dropout)

    def get_input_dim(self) -> int:
        return self._input_dim

    def get_output_dim(self) -> int:
        return self._output_dim

    def is_bidirectional(self) -> bool:
        return True

    def layer_outputs(self, inputs: Tensor, mask: Tensor) -> Iterator[Tensor]:
        """Each layer's (batch, words, 2 * hidden_dim) output."""
        for layer, gate in zip(self.layers, [None, *self.gates], strict=True):
            outputs = self.dropout(layer(inputs, mask).float())
            if gate is not None:
                outputs = torch.lerp(inputs, outputs, gate(outputs).float().sigmoid())
            inputs = outputs
            yield outputs

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        *_, last = self.layer_outputs(inputs, mask)
        return last
