-- Reads keys as they were when the export began, until the step has its fill. Each is a list, or the JSON
-- that was saved of it. With no `id` it reads the whole store in this one step. Returns false if another
-- export or an import has begun.
if given.id and call('HGET', K.EXPORTING, 'id') ~= given.id then
  return false
end
local found, room = {}, given.id and given.room or math.huge
for n, key in ipairs(given.id and given.keys or call('KEYS', K.PREFIX .. '*')) do
  local saved = given.id and call('HGET', K.EXPORTING, key)
  local contents = saved or contents_of(key)
  found[n] = {key, contents}
  for _, value in ipairs(saved and {saved} or contents[3]) do
    room = room - #value - (given.cost_of_a_value or 0)
  end
  if room < 0 then
    break
  end
end
if given.id then
  call('EXPIRE', K.EXPORTING, given.lapses)
end
return found
