return call('LRANGE', K.HISTORY .. given.code, 0, -1)
