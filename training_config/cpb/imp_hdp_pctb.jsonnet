// Xia et al. 2020, table 3: ImpHDP with PCTB alone.
local srl = import '../lib/srl.libsonnet';

srl.xia.cpb.row(implicit=['pctb'])
