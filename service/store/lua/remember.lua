-- Puts back the withdrawals and blocks that a process has seen in the store, and that the store has lost.
-- uses writers.lua
allow_writes_when_full()
local has_lost = false
for _, item in ipairs(given.withdrawals) do
  if call('ZADD', K.WITHDRAWALS, 'GT', 'CH', item[2], item[1]) == 1 then
    call('ZADD', K.OWED, item[2], item[1])
    has_lost = true
  end
end
for _, sender in ipairs(given.blocked) do
  call('SADD', K.BLOCKED, sender)
end
if has_lost then
  begin_recovery(last_write(given.now), given.now)
end
return 0
