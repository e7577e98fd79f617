// Xia et al.'s baseline, on CoNLL-2012, for which the paper has no score.
local srl = import '../lib/srl.libsonnet';

srl.xia.conll2012.row()
