-- Drops a duplicate, or appends an input to an inbox and marks that due.
-- uses person.lua
-- uses writers.lua
if call('EXISTS', K.SEEN .. given.id) == 1 then
  return {{'duplicate', 0}}
end
if given.sender ~= '' then
  if is_blocked(given.sender) then
    return {{'blocked', 0}}
  end
  if given.limit > 0 then
    local counter = K.RATE .. given.counter
    local count = call('INCR', counter)
    call('EXPIRE', counter, 120)
    if count > given.limit then
      return {{count == given.limit + 1 and 'limit_reached' or 'over_limit', 0}}
    end
  end
end
-- A full Redis refuses a script's first write only, so from here on nothing can fail.
call('SET', K.SEEN .. given.id, 1, 'EX', given.remember_for)
-- Input for a table must not overtake what its chat sent earlier.
local inbox = given.inbox
if call('EXISTS', K.INBOX .. given.chat) == 1 then
  inbox = given.chat
end
call('RPUSH', K.INBOX .. inbox, given.entry)
call('ZADD', K.READY, 'NX', exact(given.now), inbox)
return {{'stored', wake('advance')}, note_write()}
