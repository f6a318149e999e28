export interface Address {
  id: string;
  label: string;
  street: string;
  apt: string;
  city: string;
  state: string;
  zip: string;
  instructions: string;
  isDefault: boolean;
}

export interface PaymentMethod {
  id: string;
  type: string;
  label: string;
  last4: string;
  isDefault: boolean;
}

export interface User {
  id: string;
  name: string;
  email: string;
  phone: string;
  avatarUrl: string;
  addresses: Address[];
  defaultAddressId: string;
  paymentMethods: PaymentMethod[];
  defaultPaymentId: string;
  /** Membership. The name is fixed by the schema that this app stands in for. */
  uberOneActive: boolean;
  favoriteRestaurantIds: string[];
}

export interface Category {
  id: string;
  name: string;
  icon: string;
}

export interface Restaurant {
  id: string;
  name: string;
  imageUrl: string;
  cuisineType: string[];
  rating: number;
  reviewCount: number;
  priceRange: string;
  deliveryFee: number;
  deliveryTimeMin: number;
  deliveryTimeMax: number;
  distance: number;
  isOpen: boolean;
  hours: string;
  address: string;
  phone: string;
  isSponsored: boolean;
  /** The schema gives these no shape: ids, titles and whole promotions are all read. */
  promotions: unknown[];
  categories: string[];
  tags: string[];
  supportsPickup: boolean;
  pickupTimeMin: number;
  pickupTimeMax: number;
}

export interface Option {
  id: string;
  name: string;
  priceModifier: number;
  isDefault: boolean;
  isAvailable: boolean;
}

export interface OptionGroup {
  id: string;
  name: string;
  required: boolean;
  maxSelections: number;
  minSelections: number;
  options: Option[];
}

export interface MenuItem {
  id: string;
  restaurantId: string;
  category: string;
  name: string;
  description: string;
  price: number;
  imageUrl: string;
  isPopular: boolean;
  isAvailable: boolean;
  dietaryTags: string[];
  customizationGroups: OptionGroup[];
}

export interface SelectedOption {
  groupId: string;
  groupName: string;
  optionId: string;
  optionName: string;
  priceModifier: number;
}

export interface CartItem {
  id: string;
  menuItemId: string;
  restaurantId: string;
  name: string;
  quantity: number;
  basePrice: number;
  selectedOptions: SelectedOption[];
  specialInstructions: string;
  totalPrice: number;
}

export interface Cart {
  restaurantId: string | null;
  restaurantName: string | null;
  items: CartItem[];
  deliveryMode: string;
  scheduledTime: string | null;
  promoCode: string | null;
  promoDiscount: number;
  tipAmount: number;
  tipPercentage: number;
  deliveryInstructions: string;
}

export interface OrderItem {
  menuItemId: string;
  name: string;
  quantity: number;
  unitPrice: number;
  totalPrice: number;
  selectedOptions: string[];
  specialInstructions: string;
}

export interface Courier {
  id: string;
  name: string;
  photoUrl: string;
  vehicleType: string;
  rating: number;
}

export interface Bill {
  subtotal: number;
  serviceFee: number;
  deliveryFee: number;
  tax: number;
  tip: number;
  promoDiscount: number;
  total: number;
}

export interface Order extends Bill {
  id: string;
  restaurantId: string;
  restaurantName: string;
  restaurantImageUrl: string;
  items: OrderItem[];
  status: string;
  placedAt: string;
  estimatedDeliveryMin: string | null;
  estimatedDeliveryMax: string | null;
  deliveredAt: string | null;
  deliveryAddress: Address | null;
  deliveryMode: string;
  paymentMethod: string;
  deliveryPerson: Courier | null;
  rating: number | null;
  review: string | null;
  deliveryInstructions?: string;
  scheduledTime?: string;
  promoCode?: string;
}

export interface Promotion {
  id: string;
  type: string;
  title: string;
  description: string;
  code: string | null;
  minOrder: number;
  discountAmount: number;
  discountPercent: number | null;
  expiresAt: string;
  restaurantId: string | null;
}

export interface Review {
  id: string;
  restaurantId: string;
  userId: string;
  userName: string;
  rating: number;
  comment: string;
  createdAt: string;
  orderId: string | null;
}

export interface Filters {
  sort: string;
  priceRange: string[];
  dietary: string[];
  maxDeliveryFee: number | null;
  deals: boolean;
}

export interface Ui {
  selectedAddressId: string;
  /** A way to pay other than the default, until the order is placed. */
  selectedPaymentId?: string;
  deliveryMode: string;
  searchQuery: string;
  recentSearches: string[];
  activeFilters: Filters;
}

export interface State {
  user: User;
  categories: Category[];
  restaurants: Restaurant[];
  menuItems: MenuItem[];
  cart: Cart;
  orders: Order[];
  activeOrderId: string | null;
  promotions: Promotion[];
  reviews: Review[];
  ui: Ui;
}
