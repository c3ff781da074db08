-- Books an amount against several daily budgets at once. Returns the first that it would exceed, or 0.
local day = K.SPENT .. given.day
for n, budget in ipairs(given.budgets) do
  if given.amount > 0 and (tonumber(call('HGET', day, budget[1])) or 0) + given.amount > budget[2] then
    return n
  end
end
for _, budget in ipairs(given.budgets) do
  call('HINCRBY', day, budget[1], given.amount)
end
call('EXPIRE', day, 2 * 24 * 3600)
return 0
