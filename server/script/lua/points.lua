-- Points add, subtract, scale and compare.

local point, vec2, format = native.point_metatable, native.vec2, strings.string.format

point.__name, point.__metatable = "vec2", "vec2"

local function plus(a, b, sign)
  if type(a) == "number" or type(b) == "number" then error("a point and a number cannot be added or subtracted", 0) end
  return vec2(a.x + sign * b.x, a.y + sign * b.y)
end

function point.__add(a, b) return plus(a, b, 1) end
function point.__sub(a, b) return plus(a, b, -1) end
function point.__unm(a) return vec2(-a.x, -a.y) end
function point.__div(a, divisor) return vec2(a.x / divisor, a.y / divisor) end
function point.__eq(a, b) return a.x == b.x and a.y == b.y end
function point.__tostring(a) return format("(%s, %s)", a.x, a.y) end
function point.__pairs(a) return tables.base.pairs({ x = a.x, y = a.y }) end

-- In a sum or a difference, an NPC stands for its place.
native.npc_metatable.__add, native.npc_metatable.__sub = point.__add, point.__sub

function point.__mul(a, factor)
  if type(a) == "number" then a, factor = factor, a end
  return vec2(a.x * factor, a.y * factor)
end

return { point = vec2, vec2 = vec2 }
