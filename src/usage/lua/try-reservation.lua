--[[
  Gives as JSON the shortfall that a job would meet, or nothing if it would fit. It reserves nothing.
  Keys: the tenant's budget and month.
  Arguments: the tenant, the reservation as JSON.
]]
--@include budget.lua

local shortfall = shortfallOfJob(openBudget(ARGV[1]), cjson.decode(ARGV[2]))
return shortfall and cjson.encode(shortfall)
