-- From this step on, a script saves each key before it first changes it. See `call` in common.lua.
allow_writes_when_full()
call('DEL', K.EXPORTING)
call('HSET', K.EXPORTING, 'id', given.id)
call('EXPIRE', K.EXPORTING, given.lapses)
return 0
