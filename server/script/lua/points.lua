-- Points add, subtract, scale and compare.

local point, vec2, format = native.point_metatable, native.vec2, strings.string.format

point.__name, point.__metatable = "vec2", "vec2"

function point.__add(a, b) return vec2(a.x + b.x, a.y + b.y) end
function point.__sub(a, b) return vec2(a.x - b.x, a.y - b.y) end
function point.__unm(a) return vec2(-a.x, -a.y) end
function point.__div(a, divisor) return vec2(a.x / divisor, a.y / divisor) end
function point.__eq(a, b) return a.x == b.x and a.y == b.y end
function point.__tostring(a) return format("(%s, %s)", a.x, a.y) end
function point.__pairs(a) return tables.base.pairs({ x = a.x, y = a.y }) end

function point.__mul(a, factor)
  if type(a) == "number" then a, factor = factor, a end
  return vec2(a.x * factor, a.y * factor)
end

return { point = vec2, vec2 = vec2 }
