--[[
  Moves the figures of a day's rows that have a label to the rows for other labels. Harmless twice.
  Keys: the day.
  Arguments: the day's key, the label as a row's name ends with it.
]]
--@include ledger.lua

local day, label = ARGV[1], ARGV[2]
for _, row in ipairs(redis.call('HKEYS', day)) do
  if row:sub(-#label - 1) == '\t' .. label then
    local other = row:sub(1, -#label - 1) .. OTHER
    addToRow(day, other, redis.call('HGET', day, other), cjson.decode(redis.call('HGET', day, row)))
    -- Last, since a day that lost its only row would lose its expiry too.
    redis.call('HDEL', day, row)
  end
end
