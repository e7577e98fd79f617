// Xia et al.'s ImpHDP on AnCora's spans, with its trees under both sets of head rules.
local srl = import '../lib/srl.libsonnet';

srl.xia.ancora.row(implicit=['function_heads', 'content_heads'])
