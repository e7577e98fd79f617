// Xia et al.'s HybridHDP, with their settings, on the open English corpus.
local srl = import '../lib/srl.libsonnet';

srl.xia.ewt.row(explicit=['ud', 'sd'], implicit=['ud', 'sd'])
