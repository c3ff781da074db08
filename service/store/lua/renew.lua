-- Extends the lease on each chat whose message has not been settled by someone else.
for _, parcel in ipairs(given.parcels) do
  local lane, chat, entry = parcel[1], parcel[2], parcel[3]
  if call('LINDEX', K.OUTBOX .. chat, 0) == entry then
    set_due(lane, chat, given.lease_until)
  end
end
return 1
