-- Notes which server holds the store. If it is another one, which may lack what the last had, a recovery
-- begins. Returns the moment that the store is at then, or ''.
-- uses writers.lua
local last = call('HMGET', K.SERVER, 'name', 'keeps_all')
if last[1] == given.name then
  return ''
end
allow_writes_when_full()
call('HSET', K.SERVER, 'name', given.name, 'keeps_all', given.keeps_all and 'yes' or 'no')
if not last[1] or (last[2] == 'yes' and given.has_read_its_log) then
  return ''
end
-- The processes that miss their marks need not report the same loss again.
call('HSET', K.HEARTBEAT, 'rollbacks', math.max(given.rollbacks, tonumber(call('HGET', K.HEARTBEAT, 'rollbacks')) or 0) + 1)
return begin_recovery(last_write(given.now), given.now)
