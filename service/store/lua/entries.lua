-- Reading an outbox's entries. `header` returns the fields that `write_message` puts before the message.
local function header(entry)
  local series, code, turn, flags = string.match(entry, '^%[%d+,"[^"]*","([^"]*)","([^"]*)",(%d+),"(%a*)"')
  flags = flags or ''
  return {
    series = series or '',
    code = code or '',
    turn = turn,
    is_new_buttons = string.find(series or '', '^buttons') ~= nil,
    is_notice = string.find(flags, 'n') ~= nil,
    is_perishable = string.find(flags, '[px]') ~= nil, -- Format 1 wrote `p`.
    is_expendable = string.find(flags, 'e') ~= nil,
  }
end

-- Whether a later message makes an earlier one needless. A fresh card, `card!`, outdates an edit, not the reverse.
local function outdates(later, earlier)
  return earlier.series ~= ''
    and not earlier.is_notice
    and later.code == earlier.code
    and (later.series == earlier.series or later.series == earlier.series .. '!')
end

local function is_awaited_notice(message)
  return message.is_notice and is_open_turn(message.code, message.turn)
end

local function has_messages(lanes)
  local sets = {}
  for n, lane in ipairs(lanes) do
    sets[n] = K.LANE .. lane
  end
  return #sets > 0 and call('EXISTS', unpack(sets)) > 0
end
