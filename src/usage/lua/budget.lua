--[[
  Keeps a tenant within its budget. Limits and amounts are tables by unit: "characters", or a currency in millionths.

  A job reserves what it plans to send. Just before a request, its amount moves from that reservation to a hold, which
  outlasts a job that ends meanwhile. The answer turns the hold into spending. Only spending belongs to a month.

  Under transplice:tenant:<tenant>:budget
    (itself)       the sums of all reservations and of all holds, as reserved:<unit> and held:<unit>
    :reservations  by name: what is left of each, and how many jobs share it
    :holds         by part: the amounts, how much of them came from which reservation, and the request's key
    :paid:<name>   for a minute, when a job with that reservation completed
]]
--@include ledger.lua

-- Prices are not whole numbers, and their sums are not exact.
local ROUNDING = 0.001

local function openBudget(tenant)
  local sums = 'transplice:tenant:' .. tenant .. ':budget'
  return { tenant = tenant, sums = sums, reservations = sums .. ':reservations', holds = sums .. ':holds', paid = sums .. ':paid:' }
end

local function readJson(key, name)
  local json = name and redis.call('HGET', key, name)
  return json and cjson.decode(json)
end

local function addToSum(budget, kind, amounts, sign)
  for unit, amount in pairs(amounts) do
    local name = kind .. ':' .. unit
    if amount > 0 and tonumber(redis.call('HINCRBYFLOAT', budget.sums, name, sign * amount)) < 0.5 then
      redis.call('HDEL', budget.sums, name)
    end
  end
end

local function changeReservation(budget, name, amounts, sign)
  local reservation = readJson(budget.reservations, name)
  if not reservation then return end
  for unit, amount in pairs(amounts) do reservation.amounts[unit] = (reservation.amounts[unit] or 0) + sign * amount end
  redis.call('HSET', budget.reservations, name, cjson.encode(reservation))
  addToSum(budget, 'reserved', amounts, sign)
end

-- What was not `spent` returns to the reservation that it came from.
local function releaseHold(budget, part, spent)
  local hold = readJson(budget.holds, part)
  if not hold then return end
  redis.call('HDEL', budget.holds, part)
  addToSum(budget, 'held', hold.amounts, -1)
  for unit, drawn in pairs(hold.drawn) do
    hold.drawn[unit] = math.max(0, math.min(drawn, math.floor(hold.amounts[unit] - (spent[unit] or 0))))
  end
  changeReservation(budget, hold.reservation, hold.drawn, 1)
end

-- A request that has ended and still has a hold was in the hands of a process that died.
local function releaseDeadHolds(budget)
  local holds = redis.call('HGETALL', budget.holds)
  for index = 1, #holds, 2 do
    if redis.call('EXISTS', cjson.decode(holds[index + 1]).request) == 0 then releaseHold(budget, holds[index], {}) end
  end
end

local function standingOf(budget, unit)
  local reserved, held = unpack(redis.call('HMGET', budget.sums, 'reserved:' .. unit, 'held:' .. unit))
  return tonumber(redis.call('HGET', monthKey(budget.tenant), unit) or 0), tonumber(reserved or 0), tonumber(held or 0)
end

local function findShortfall(budget, limits, amounts, reservationName)
  local own = readJson(budget.reservations, reservationName)
  for unit, needed in pairs(amounts) do
    if limits[unit] and needed > 0 then
      local spent, reserved, held = standingOf(budget, unit)
      local covered = own and own.amounts[unit] or 0
      -- What was reserved goes before others' reservations, but never past a limit that has been lowered since.
      local taken = held + (covered >= needed and 0 or reserved - covered)
      if spent + taken + needed > limits[unit] + ROUNDING then
        return { unit = unit, limit = limits[unit], spent = spent, reserved = taken, needed = needed, month = monthOf(today()) }
      end
    end
  end
end

-- Nothing if the amounts fit. Else a `Shortfall` (shortfall.ts).
local function shortfallOf(budget, limits, amounts, reservationName)
  if not findShortfall(budget, limits, amounts, reservationName) then return nil end
  releaseDeadHolds(budget)
  return findShortfall(budget, limits, amounts, reservationName)
end

-- Notes for the alerts that the budget has run out, unless the work would not fit a whole one either. Gives JSON.
local function refuse(budget, shortfall)
  if shortfall.needed <= shortfall.limit then
    local month, unit = monthKey(budget.tenant), shortfall.unit
    -- With a removal first, even a full Redis runs this.
    redis.call('HDEL', month, 'refused:' .. unit)
    redis.call('HSET', month, 'refused:' .. unit, shortfall.limit, 'taken:' .. unit, shortfall.spent + shortfall.reserved)
    keepInLedger(month)
  end
  return cjson.encode(shortfall)
end

-- `wish` is a `Reservation` (reservation.ts). Equal jobs pay once, so they reserve once. One that was planned just
-- before its equal completed will find all its text in the memory.
local function shortfallOfJob(budget, wish)
  if redis.call('HEXISTS', budget.reservations, wish.name) == 1 then return nil end
  if tonumber(redis.call('GET', budget.paid .. wish.name) or 0) >= now() - (wish.ageMs or 0) then
    wish.amounts = {}
  end
  return shortfallOf(budget, wish.limits, wish.amounts)
end

local function reserve(budget, wish)
  local reservation = readJson(budget.reservations, wish.name)
  if not reservation then
    reservation = { jobs = 0, amounts = wish.amounts }
    addToSum(budget, 'reserved', wish.amounts, 1)
  end
  reservation.jobs = reservation.jobs + 1
  redis.call('HSET', budget.reservations, wish.name, cjson.encode(reservation))
end

-- For a job that ends. Gives what was left.
local function leaveReservation(budget, name, isPaid)
  local reservation = readJson(budget.reservations, name)
  if not reservation then return {} end
  reservation.jobs = reservation.jobs - 1
  if reservation.jobs > 0 then
    redis.call('HSET', budget.reservations, name, cjson.encode(reservation))
  else
    redis.call('HDEL', budget.reservations, name)
    addToSum(budget, 'reserved', reservation.amounts, -1)
  end
  if isPaid then redis.call('SET', budget.paid .. name, now(), 'EX', 60) end
  return reservation.amounts
end

-- Sets a request's amounts aside. Gives a shortfall instead if they do not fit.
local function hold(budget, part, wish, reservationName)
  -- An earlier attempt at this part may have died with its process.
  releaseHold(budget, part, {})
  local shortfall = shortfallOf(budget, wish.limits, wish.amounts, reservationName)
  if shortfall then return shortfall end
  local own, drawn = readJson(budget.reservations, reservationName), {}
  for unit, amount in pairs(wish.amounts) do drawn[unit] = math.min(amount, own and own.amounts[unit] or 0) end
  changeReservation(budget, reservationName, drawn, -1)
  addToSum(budget, 'held', wish.amounts, 1)
  local held = { amounts = wish.amounts, drawn = drawn, reservation = reservationName, request = wish.request }
  redis.call('HSET', budget.holds, part, cjson.encode(held))
end
