-- Replaces unsent messages in place, or removes those whose replacement is empty.
-- Returns 0 if one was left alone because a sender may have it in hand.
local outbox, new, is_done = K.OUTBOX .. given.chat, {}, 1
for _, change in ipairs(given.changes) do
  new[change[1]] = change[2]
end
local due = tonumber(call('ZSCORE', K.LANE .. given.lane, given.chat)) or 0
local may_be_leased = due > given.now and due < given.now + given.lease + 1
for n, entry in ipairs(call('LRANGE', outbox, 0, -1)) do
  if new[entry] and n == 1 and may_be_leased then
    is_done = 0
  elseif new[entry] then
    call('LSET', outbox, n - 1, new[entry])
  end
end
call('LREM', outbox, 0, '')
return is_done
