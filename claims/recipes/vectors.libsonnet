// What claims/vectors.py makes its vectors from.
local srl = import '../../training_config/lib/srl.libsonnet';
local corpus = srl.corpora.ewt_spans;

{
  encoder: srl.embeddings.minilm.embedders.pieces.model_name,
  corpora: [corpus.train, corpus.dev, corpus.treebanks.sd.train, corpus.treebanks.sd.dev] + corpus.tests,
}
