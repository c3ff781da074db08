-- Leases inboxes that hold input, then tables whose time has come, and reads their records.
-- uses prefetch.lua
-- uses proofs.lua
clear_wake_up('advance')
call('ZREMRANGEBYSCORE', K.LEASES, '-inf', exact(given.now))
local others = call('ZCARD', K.LEASES)
local leased = {}

-- Leases up to `limit` of these inboxes. A due table's input goes before its timer, as it may be a rollback's.
local function lease(names, limit)
  for _, name in ipairs(names) do
    if limit > 0 and call('ZADD', K.LEASES, 'NX', exact(given.lease_until), name) == 1 then
      local entries = call('LRANGE', K.INBOX .. name, 0, given.entries - 1)
      leased[#leased + 1] = {name, entries}
      prefetch(name, entries)
      limit = limit - 1
    end
  end
end

lease(call('ZRANGE', K.READY, 0, given.inboxes + others - 1), given.inboxes)
local fire_until = horizon(given.now, given.gap)
local due = call('ZRANGEBYSCORE', K.TIMERS, '-inf', exact(fire_until), 'LIMIT', 0, given.timers + others + #leased)
lease(due, given.timers)

-- How long each list of outages is, and its entries after the last that this worker has read.
local function new_outages()
  local news = {}
  for n, key in ipairs({K.OUTAGES, K.CHANNEL_OUTAGES}) do
    local length = call('LLEN', key)
    local last_read = length > 0 and call('LPOS', key, given.known_outages[n], 'RANK', -1) or -1
    news[n] = {length, last_read + 1 < length and call('LRANGE', key, last_read + 1, -1) or {}}
  end
  return news
end

-- Each channel's prefix, with the moment up to which its players' timeouts may fire.
local function usable_proofs()
  local stored, proofs = call('HGETALL', K.PROVEN), {}
  for n = 1, #stored, 2 do
    local _, usable = read_proof(stored[n + 1])
    proofs[#proofs + 1] = {stored[n], exact(usable)}
  end
  return proofs
end

local next_timer = first_score(K.TIMERS)
return {
  leased,
  exact(fire_until),
  next_timer and exact(next_timer) or '',
  #leased > 0 and new_outages() or {},
  call('HGET', K.HEARTBEAT, 'up_until') or '',
  #leased > 0 and call('HGETALL', K.CUT_OFF) or {},
  #due > 0 and usable_proofs() or {},
  records,
  waiting,
}
