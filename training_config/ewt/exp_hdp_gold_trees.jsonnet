// An upper bound: ExpHDP over the gold UD trees, in training and in evaluation.
local srl = import '../lib/srl.libsonnet';
local trees = ['%s/**/en_ewt-ud-%s.conllu' % [srl.env('SRL_EWT_SPAN', 'data/ewt'), split] for split in ['train', 'dev', 'test']];

srl.experiment(
  srl.methods.exp_hdp({}) { model+: { gold_trees: true } },
  srl.embeddings.frozen_with_characters(srl.embeddings.glove_file),
  srl.corpora.ewt_spans { reader+: { gold_trees: trees } },
  srl.training.xia(),
)
