// Xia et al.'s baseline, with their settings, on AnCora's spans.
local srl = import '../lib/srl.libsonnet';

srl.xia.ancora.row()
