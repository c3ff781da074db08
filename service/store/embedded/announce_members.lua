-- Put in front of every script that the in-process store runs. While a command changes some members of a
-- key, it publishes the key and those members, a line each. Whatever it leaves out is saved whole.
local redis = (function(real)
  -- How far the last member is from the last argument, and one member from the next.
  local places = {
    ZADD = {0, 2}, ZREM = {0, 1}, ZINCRBY = {0, 2}, SADD = {0, 1}, SREM = {0, 1},
    HSET = {1, 2}, HSETNX = {1, 2}, HINCRBY = {1, 2}, HDEL = {0, 1},
  }

  local function announcement(place, words)
    local lines = {words[1]}
    for n = #words - place[1], 2, -place[2] do
      lines[#lines + 1] = words[n]
    end
    for _, line in ipairs(lines) do
      if type(line) ~= 'string' or string.find(line, '\n', 1, true) then
        return nil
      end
    end
    -- A key that is new may have an expired namesake on the disk.
    return real.call('EXISTS', words[1]) == 1 and table.concat(lines, '\n')
  end

  local function call(command, ...)
    local lines = places[command] and announcement(places[command], {...})
    if not lines then
      return real.call(command, ...)
    end
    real.call('PUBLISH', 'changing-members', lines)
    local answer = real.call(command, ...)
    real.call('PUBLISH', 'changing-members', '')
    return answer
  end

  return setmetatable({call = call}, {__index = real})
end)(redis)
