--[[
  Gives as JSON the month and, for each unit, what a tenant has spent and reserved, and the limit that last refused work.
  Keys: the tenant's budget and month.
  Arguments: the tenant, then the units.
]]
--@include budget.lua

local budget, units = openBudget(ARGV[1]), {}
releaseDeadHolds(budget)
for index = 2, #ARGV do
  local spent, reserved, held = standingOf(budget, ARGV[index])
  local refusedAt = tonumber(redis.call('HGET', monthKey(budget.tenant), 'refused:' .. ARGV[index]))
  units[ARGV[index]] = { spent = spent, reserved = reserved + held, refusedAt = refusedAt }
end
return cjson.encode({ month = monthOf(today()), units = units })
