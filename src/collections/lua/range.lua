--[[
  Gives the first revisions of a range, stopping once it has enough or the reply is large.
  Keys: those of reading.lua, and the locale's cells.
  Arguments: those of reading.lua, the reply's size in bytes at which to stop, the locale key, ZRANGEBYLEX or
  ZREVRANGEBYLEX, that command's two bounds, how many revisions are enough.
]]
--@include reading.lua

local maxBytes, localeKey, command, from, to, enough = unpack(ARGV, 4)
local found, bytes = {}, 0
while #found < tonumber(enough) and bytes < tonumber(maxBytes) do
  -- A few at a time, since their size is only known once they are read.
  local revisions = redis.call(command, key .. localeKey, from, to, 'LIMIT', 0, 25)
  if #revisions == 0 then break end
  for _, revision in ipairs(revisions) do
    found[#found + 1] = revision
    bytes = bytes + #revision
  end
  from = '(' .. revisions[#revisions]
end
return found
