-- Lua's `#` depends on a table's layout when it has holes, and its `^` on the C library. Neither can be hooked, so
-- the source is rewritten to reach booleans' `__pow`: `#x` becomes `false^x`, and `a^b` becomes `a^true^b`.
-- As `^` binds tighter than `#` and groups from the right, every expression keeps its shape, and its line.

local REWRITTEN = { ["#"] = " false^", ["^"] = "^true^" }

debug.setmetatable(true, { __pow = native.rewritten_operator, __metatable = false })

local function long_bracket_end(source, start)
  local level = string.match(source, "^%[(=*)%[", start)
  return level and select(2, string.find(source, "]" .. level .. "]", start, true))
end

local function quoted_end(source, start, quote)
  local at = string.find(source, "[\\" .. quote .. "]", start + 1)
  while string.sub(source, at, at) ~= quote do at = string.find(source, "[\\" .. quote .. "]", at + 2) end
  return at
end

-- Where the string or comment that starts here ends; `start` if none does.
local function skip(source, start, letter)
  if letter == "[" then return long_bracket_end(source, start) or start end
  if letter ~= "-" then return quoted_end(source, start, letter) end
  if not string.find(source, "^%-%-", start) then return start end
  return long_bracket_end(source, start + 2) or string.find(source, "[\r\n]", start) or #source
end

return {
  -- The source must be free of syntax errors.
  rewrite = function(source)
    local pieces, copied, at = {}, 0, 0
    while true do
      at = string.find(source, "[#^\"'[-]", at + 1)
      if not at then return table.concat(pieces) .. string.sub(source, copied + 1) end
      local letter = string.sub(source, at, at)
      if REWRITTEN[letter] then
        pieces[#pieces + 1] = string.sub(source, copied + 1, at - 1) .. REWRITTEN[letter]
        copied = at
      else
        at = skip(source, at, letter)
      end
    end
  end,
}
