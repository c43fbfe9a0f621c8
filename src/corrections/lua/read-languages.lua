--[[
  Gives each "from to" that has corrections, and their number. As a script, it travels with those of the same moment.
  Keys: the tenant's corrections.
  Arguments: the prefix.
]]
return redis.call('HGETALL', ARGV[1] .. ':languages')
