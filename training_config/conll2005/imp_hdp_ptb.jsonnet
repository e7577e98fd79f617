// Xia et al. 2020, table 6: ImpHDP with PTB alone.
local srl = import '../lib/srl.libsonnet';

srl.xia.conll2005.row(implicit=['ptb'])
