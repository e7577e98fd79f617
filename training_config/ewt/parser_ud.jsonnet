// ExpHDP's parser for the UD treebank, on its own.
local srl = import '../lib/srl.libsonnet';

srl.xia.ewt.parser('ud')
