--[[
  Gives as JSON the month and, for each unit, what a tenant has spent and reserved, the limit that last refused work,
  and how much of that limit was taken then.
  Keys: the tenant's budget and month.
  Arguments: the tenant, then the units.
]]
--@include budget.lua

local budget, units = openBudget(ARGV[1]), {}
releaseDeadHolds(budget)
for index = 2, #ARGV do
  local spent, reserved, held = standingOf(budget, ARGV[index])
  local limit, taken = unpack(redis.call('HMGET', monthKey(budget.tenant), 'refused:' .. ARGV[index], 'taken:' .. ARGV[index]))
  local refusal = limit and { limit = tonumber(limit), taken = tonumber(taken or limit) } or nil
  units[ARGV[index]] = { spent = spent, reserved = reserved + held, refusal = refusal }
end
return cjson.encode({ month = monthOf(today()), units = units })
