import { Bike, House, type LucideIcon, Store } from "lucide-react";

const ON_THE_WAY = 3;

function Pin({ x, y, icon: Icon, fill }: { x: number; y: number; icon: LucideIcon; fill: string }) {
  return (
    <>
      <circle cx={x} cy={y} r={17} fill={fill} stroke="#fff" strokeWidth={3} />
      <Icon x={x - 9} y={y - 9} size={18} color="#fff" />
    </>
  );
}

/** A drawn street map, since real tiles would be an outside request. */
export function RouteMap({ step }: { step: number }) {
  return (
    <svg
      className="map"
      viewBox="0 0 600 200"
      role="img"
      aria-label="Route from the restaurant to you"
    >
      <path d="M0 0h600v200H0z" fill="#ece9e2" />
      <path d="M190 0h80v50h-80zM430 110h80v40h-80z" fill="#cfe5c3" />
      <path
        d="M0 50h600M0 105h600M0 155h600M100 0v200M185 0v200M275 0v200M425 0v200M515 0v200"
        stroke="#fff"
        strokeWidth={9}
      />
      <path d="M375-10c-60 70 20 130-45 220" fill="none" stroke="#bcdcec" strokeWidth={30} />
      <path
        d="M100 155h175v-50h150V50h90"
        fill="none"
        stroke="var(--accent)"
        strokeWidth={4}
        strokeLinejoin="round"
        strokeDasharray={step < ON_THE_WAY ? "6 6" : undefined}
      />
      <Pin x={100} y={155} icon={Store} fill="var(--text)" />
      <Pin x={515} y={50} icon={House} fill="var(--text)" />
      {step === ON_THE_WAY && <Pin x={340} y={105} icon={Bike} fill="var(--accent)" />}
    </svg>
  );
}
