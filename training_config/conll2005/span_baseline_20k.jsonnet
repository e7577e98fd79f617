// Xia et al. 2020, table 7: the baseline on 20,000 sentences.
local srl = import '../lib/srl.libsonnet';

srl.xia.conll2005.row(sentences=20000)
