return call('ZREVRANGE', K.RANKING .. given.group, 0, given.count - 1)
