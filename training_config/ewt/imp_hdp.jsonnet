// Xia et al.'s ImpHDP, with their settings, on the open English corpus.
local srl = import '../lib/srl.libsonnet';

srl.xia.ewt.row(implicit=['ud', 'sd'])
