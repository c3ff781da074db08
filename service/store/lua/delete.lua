-- DEL, for keys that an export must have as they were when it began: see `call` in common.lua.
return call('DEL', unpack(given.keys))
