-- Leases inboxes that hold input, then tables whose time has come, and reads their records.
-- uses prefetch.lua
-- uses proofs.lua
clear_wake_up('advance')
call('ZREMRANGEBYSCORE', K.LEASES, '-inf', exact(given.now))
local others = call('ZCARD', K.LEASES)
local leased = {}
-- During a recovery, input that arrived after the moment that the store is at must wait.
local is_held = call('EXISTS', K.RESTORING, K.IMPORTING) > 0
local restored_to = is_held and call('EXISTS', K.IMPORTING) == 0 and tonumber(call('HGET', K.RESTORING, 'at'))
local old_until = restored_to and restored_to + 0.001 -- An export's moment is rounded.

local function entries_of(name)
  local entries = call('LRANGE', K.INBOX .. name, 0, given.entries - 1)
  while old_until and #entries > 1 and tonumber(arrival_of(entries[#entries])) > old_until do
    entries[#entries] = nil
  end
  return entries
end

-- Leases up to `limit` of these inboxes. A due table's input goes before its timer, as it may be a rollback's.
local function lease(names, limit)
  for _, name in ipairs(names) do
    if limit > 0 and call('ZADD', K.LEASES, 'NX', exact(given.lease_until), name) == 1 then
      local entries = entries_of(name)
      leased[#leased + 1] = {name, entries}
      prefetch(name, entries)
      limit = limit - 1
    end
  end
end

local ready = {}
if not is_held then
  ready = call('ZRANGE', K.READY, 0, given.inboxes + others - 1)
elseif old_until and (tonumber(call('ZSCORE', K.READY, K.WITHDRAWALS_INBOX)) or math.huge) <= old_until then
  ready = {K.WITHDRAWALS_INBOX} -- No table may speak before it is known who must not hear.
elseif old_until then
  ready = call('ZRANGEBYSCORE', K.READY, '-inf', exact(old_until), 'LIMIT', 0, given.inboxes + others)
end
lease(ready, given.inboxes)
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
  {is_held and 1 or 0, old_until and #ready == 0 and 1 or 0},
}
