-- Appends to a player's feed. An entry is `[number, table, is_pinned, message]`, scored by its number.
-- `table` is a board's code, or `~CODE` for a line that lasts (see LASTING_KEPT in feeds.py), or else empty.
local feed = K.FEED .. given.player
local latest = tonumber(call('ZRANGE', feed, -1, -1, 'WITHSCORES')[2]) or 0
-- Taken from the clock, so that a feed that was erased never gives out a number again.
local number = string.format('%.0f', math.max(latest + 1, given.now_ms))
local about = given.lasts_at ~= '' and '~' .. given.lasts_at or given.board_of
local entry = '[' .. number .. ',"' .. about .. '",' .. tostring(given.is_pinned) .. ',' .. given.message .. ']'
call('ZADD', feed, number, entry)

local function header(stored)
  return string.match(stored, '^%[%d+,"(~?%w*)",(%a+)')
end

if given.board_of ~= '' then
  for _, earlier in ipairs(call('ZREVRANGE', feed, 1, -1)) do
    if header(earlier) == given.board_of then
      call('ZREM', feed, earlier)
      break
    end
  end
end

-- The set of the lines that last. It is read once, and only when one of them is the oldest.
local lasting
local function lasts(stored)
  if not lasting then
    lasting = {}
    local counts, total = {}, 0
    for _, each in ipairs(call('ZREVRANGE', feed, 0, -1)) do
      local mark = header(each) or ''
      if mark:sub(1, 1) == '~' and (counts[mark] or 0) < given.lasting_kept and total < given.length / 2 then
        lasting[each], counts[mark], total = true, (counts[mark] or 0) + 1, total + 1
      end
    end
  end
  return lasting[stored]
end

local position, finished = 0, {}
while position < given.length and call('ZCARD', feed) > given.length do
  local oldest = call('ZRANGE', feed, position, position)[1]
  local code, is_pinned = header(oldest)
  if code and code:sub(1, 1) == '~' then
    if lasts(oldest) then
      position = position + 1
    else
      call('ZREM', feed, oldest)
    end
  elseif (code or '') == '' or call('EXISTS', K.TABLE .. code) == 0 then
    call('ZREM', feed, oldest)
  elseif is_pinned == 'true' then
    position = position + 1
  else
    finished[#finished + 1] = oldest
    if #finished > given.finished_kept then
      call('ZREM', feed, table.remove(finished, 1))
    else
      position = position + 1
    end
  end
end
call('EXPIRE', feed, given.kept)
call('PUBLISH', K.FEED, given.player)
return 1
