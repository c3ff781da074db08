-- Appends one input to many tables' inboxes, if the announcement still stands where the caller found it.
local pending = call('HMGET', K.RESTORING, 'at', 'after')
if tonumber(pending[1]) ~= tonumber(given.at) or pending[2] ~= given.after then
  return 0
end
for _, code in ipairs(given.codes) do
  call('RPUSH', K.INBOX .. code, given.entry)
  call('ZADD', K.READY, 'NX', exact(given.now), code)
end
if given.last == '' then
  call('DEL', K.RESTORING)
else
  call('HSET', K.RESTORING, 'after', given.last)
end
return wake('advance')
