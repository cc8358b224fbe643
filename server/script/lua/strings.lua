-- Lua's functions for text: none shows an address, and each pays for its work.

local metered = native.metered
local format, rep, gmatch = string.format, string.rep, metered.gmatch(string.gmatch)

local base = { tonumber = metered.by_text(tonumber) }

function base.tostring(value)
  local kind = type(value)
  if kind == "number" and value ~= value then return "nan" end
  if kind ~= "table" and kind ~= "function" and kind ~= "userdata" then return tostring(value) end
  local metatable = debug.getmetatable(value)
  if metatable and rawget(metatable, "__tostring") ~= nil then return tostring(value) end
  local name = metatable and rawget(metatable, "__name")
  return (type(name) == "string" and name or kind) .. ": " .. (native.serial(value) or "built-in")
end

function base.print(...)
  local words = table.pack(...)
  for index = 1, words.n do words[index] = base.tostring(words[index]) end
  native.print(table.concat(words, "\t", 1, words.n))
end

local library = {
  byte = metered.by_results(string.byte),
  char = string.char,
  find = metered.find(string.find),
  gmatch = gmatch,
  gsub = metered.gsub(string.gsub),
  len = string.len,
  lower = string.lower,
  match = metered.match(string.match),
  reverse = string.reverse,
  sub = string.sub,
  upper = string.upper,
}

function library.rep(text, count, separator)
  if text == "" and (separator or "") == "" then return "" end
  return rep(text, count, separator)
end

function library.format(layout, ...)
  if type(layout) == "string" then
    for conversion in gmatch(layout, "%%[-+ #%d.]*(.?)") do
      if conversion == "p" then error("'%p' would show an address, which differs between runs", 0) end
    end
  end
  local values = table.pack(...)
  for index = 1, values.n do
    local value, kind = values[index], type(values[index])
    if kind == "table" or kind == "function" or kind == "userdata" then
      values[index] = base.tostring(value)
    elseif value ~= value then
      values[index] = math.abs(value) -- the sign of a NaN depends on the CPU
    end
  end
  return format(layout, table.unpack(values, 1, values.n))
end

-- So the modules here call `string.find(text)`, and never `text:find()`, which a script could replace.
local metatable = getmetatable("")
metatable.__index, metatable.__pow, metatable.__metatable = library, nil, false

return {
  base = base,
  string = library,
  utf8 = {
    char = utf8.char,
    charpattern = utf8.charpattern,
    codepoint = metered.by_results(utf8.codepoint),
    codes = utf8.codes,
    len = metered.by_text(utf8.len),
    offset = metered.by_text(utf8.offset),
  },
}
