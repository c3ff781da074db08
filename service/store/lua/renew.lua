-- Extends the lease on each chat whose message has not been settled by someone else.
for _, message in ipairs(given.messages) do
  local lane, chat, entry = message[1], message[2], message[3]
  if call('LINDEX', K.OUTBOX .. chat, 0) == entry then
    set_due(lane, chat, given.lease_until)
  end
end
return 1
