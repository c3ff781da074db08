return call('ZREVRANGE', K.RANKING .. given.ranking, 0, given.count - 1)
