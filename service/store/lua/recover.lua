-- Takes the recovery one step on, if it still stands where the caller found it. See workers/recovery.py.
local now_at = call('HMGET', K.RESTORING, 'id', 'step', 'after')
if (now_at[1] or '') ~= given.id or (now_at[2] or '') ~= given.step or now_at[3] ~= given.after then
  return 0
end
for _, item in ipairs(given.inputs) do
  -- In front, as what has arrived since the loss must find the store recovered.
  call('LPUSH', K.INBOX .. item[1], item[2])
  mark_ready(item[1])
end
for _, chat in ipairs(given.silenced) do
  call('DEL', K.OUTBOX .. chat)
end
for _, member in ipairs(given.reapplied) do
  call('ZREM', K.OWED, member)
end
if given.next_step == '' then
  call('DEL', K.RESTORING)
else
  call('HSET', K.RESTORING, 'step', given.next_step, 'after', given.next_after)
end
return 1
