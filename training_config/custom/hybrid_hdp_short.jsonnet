// A small HybridHDP for a few epochs, to try a corpus with two treebanks before a long run.
// They are in the subfolders a/ and b/ of SRL_TREEBANKS. It needs no pretrained vectors.
local srl = import '../lib/srl.libsonnet';

local words = srl.embeddings.learned(64) + srl.embeddings.characters(32, 16);
local lstm(layers) = { type: 'srl_highway_bilstm', num_layers: layers, hidden_dim: 64, dropout: 0.1, fused: true };
local small(layers) = { input_dropout: 0.1, encoder: lstm(layers), parser: { arc_dim: 64, relation_dim: 32 } };
local training = {
  batches: { max_words: 500 },
  trainer: { optimizer: { type: 'adam', lr: 3e-3 }, grad_norm: 1, num_epochs: 3 },
};

local treebanks = { a: srl.corpora.treebank_in('a'), b: srl.corpora.treebank_in('b') };
local parser(treebank) = srl.experiment(srl.methods.biaffine_parser { model+: small(2) }, words, treebank, training, seed=1);
local method = srl.methods.hybrid_hdp(
  { [name]: parser(treebanks[name]) for name in ['a', 'b'] },
  { [name]: treebanks[name].train for name in ['a', 'b'] },
);

srl.experiment(
  method {
    model+: small(1) { parser_encoder: lstm(2), gcn+: { hidden_dim: 64 }, span_scorer+: { hidden_dim: 64 }, span_loss_weight: 1 },
    run+: { jackknife_folds: 2 },
  },
  words,
  srl.corpora.own('srl_conll2005'),
  training,
)
