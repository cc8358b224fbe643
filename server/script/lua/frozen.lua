-- Makes tables read-only where they stand: the contents move to a hidden table, and the metatable reads from that.

local frozen = {
  ADVICE = native.STATE_ADVICE,
  has_begun = false,
  contents = {},   -- by frozen table
  owners = {},     -- the frozen table, by its contents
  metatables = {}, -- the one that a frozen table had before
}

function frozen.refuse()
  error("a table made when the file loaded is shared by all NPCs, and cannot change; " .. frozen.ADVICE, 0)
end

-- Writing what is already there changes nothing, and the usual class idiom does it with `self.__index = self`.
function frozen.write(original, key, value)
  local held = rawget(frozen.contents[original], key)
  if not rawequal(held, value) or (type(value) == "number" and tostring(held) ~= tostring(value)) then
    frozen.refuse()
  end
end

function frozen.empty(original)
  frozen.has_begun = true
  local contents = {}
  for key, value in next, original do
    contents[key] = value
    rawset(original, key, nil)
  end
  frozen.contents[original], frozen.owners[contents] = contents, original
  frozen.metatables[original] = debug.getmetatable(original)
  return contents
end

local function reader_of(contents, inherited)
  if type(inherited) ~= "function" then return setmetatable(contents, inherited and { __index = inherited }) end
  return function(original, key)
    local value = contents[key]
    if value == nil then return inherited(original, key) end
    return value
  end
end

-- For an emptied table, once its metatable is emptied too.
function frozen.close(original)
  local contents, old = frozen.contents[original], frozen.metatables[original]
  local new = {}
  for key, value in next, frozen.contents[old] or old or {} do new[key] = value end
  local length = native.raw_length(contents)
  new.__len = new.__len or function() return length end
  new.__index, new.__newindex, new.__gc, new.__mode = reader_of(contents, new.__index), frozen.write, nil, nil
  debug.setmetatable(original, new)
end

return frozen
