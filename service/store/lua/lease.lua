-- Leases inboxes that hold input, then tables whose time has come, and reads their records.
-- uses prefetch.lua
-- uses proofs.lua
local leased, in_hand, others = {}, {}, 0
local leases = call('ZRANGE', K.LEASES, 0, -1, 'WITHSCORES')
for n = 1, #leases, 2 do
  if tonumber(leases[n + 1]) > given.now then
    in_hand[leases[n]], others = true, others + 1
  else
    call('ZREM', K.LEASES, leases[n])
  end
end
-- During a recovery, input that arrived after the moment that the store is at must wait.
local restored_to = is_held() and not rarely_exists(K.IMPORTING) and tonumber(call('HGET', K.RESTORING, 'at'))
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
    if limit > 0 and not in_hand[name] then
      in_hand[name] = call('ZADD', K.LEASES, exact(given.lease_until), name)
      local entries = entries_of(name)
      leased[#leased + 1] = {name, entries}
      prefetch(name, entries)
      limit = limit - 1
    end
  end
end

local ready, oldest_input = {}, nil
if not is_held() then
  local found = call('ZRANGE', K.READY, 0, given.inboxes + others - 1, 'WITHSCORES')
  for n = 1, #found, 2 do
    ready[#ready + 1] = found[n]
  end
  oldest_input = tonumber(found[2])
elseif old_until and (tonumber(call('ZSCORE', K.READY, K.WITHDRAWALS_INBOX)) or math.huge) <= old_until then
  ready = {K.WITHDRAWALS_INBOX} -- No table may speak before it is known who must not hear.
elseif old_until then
  ready = call('ZRANGEBYSCORE', K.READY, '-inf', exact(old_until), 'LIMIT', 0, given.inboxes + others)
end
lease(ready, given.inboxes)
local pulse = call('HMGET', K.HEARTBEAT, 'up_until', 'outages')
local fire_until, next_timer = horizon(given.now, oldest_input, tonumber(pulse[1])), first_score(K.TIMERS)
local has_timers = next_timer and next_timer <= tonumber(exact(fire_until))
if has_timers then
  local most = given.timers + others + #leased
  lease(call('ZRANGEBYSCORE', K.TIMERS, '-inf', exact(fire_until), 'LIMIT', 0, most), given.timers)
end
if #leased == 0 then
  clear_wake_up('advance')
end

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

local outages_version = pulse[2] or ''
return {
  leased,
  exact(fire_until),
  next_timer and exact(next_timer) or '',
  #leased > 0 and outages_version ~= given.outages_version and {new_outages(), outages_version} or {},
  pulse[1] or '',
  #leased > 0 and rarely_exists(K.CUT_OFF) and call('HGETALL', K.CUT_OFF) or {},
  has_timers and usable_proofs() or {},
  records,
  idle_tables,
  {is_held() and 1 or 0, old_until and #ready == 0 and 1 or 0},
}
